#include <weather/weather.hpp>

int main(int argc, char** argv) {
  return squall::run_program(squall::weather::program(), argc, argv);
}
