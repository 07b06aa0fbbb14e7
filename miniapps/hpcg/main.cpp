#include <hpcg/hpcg.hpp>

int main(int argc, char** argv) { return squall::run_program(squall::hpcg::program(), argc, argv); }
