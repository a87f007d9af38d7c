clarica_add_variants(clarica_engine engine.cpp)
