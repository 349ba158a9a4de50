#include <iostream>
#include <nqueens/nqueens.hpp>

int main() { std::cout << nqueens::to_string(nqueens::count(16)) << '\n'; }
