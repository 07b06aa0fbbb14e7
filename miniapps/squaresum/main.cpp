#include <squaresum/squaresum.hpp>

int main(int argc, char** argv) {
  return squall::run_program(squall::squaresum::program(), argc, argv);
}
