clarica_add_variants(clarica_engine engine.cpp)
target_sources(clarica_engine PRIVATE studio_model.cpp)
