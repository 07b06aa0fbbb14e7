#include <storm/storm.hpp>

int main(int argc, char** argv) {
  return squall::run_program(squall::storm::program(), argc, argv);
}
