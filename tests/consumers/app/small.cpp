// The least program that needs the headers, Eigen and the model. It compiles in a third of the time
// of the whole one, so it serves the routes that differ from another only in how they find these.

#include <clarica/clarica.hpp>

int main() { return clarica::built_in_model().network().weights.empty() ? 1 : 0; }
