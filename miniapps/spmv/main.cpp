#include <spmv/spmv.hpp>

int main(int argc, char** argv) { return squall::run_program(squall::spmv::program(), argc, argv); }
