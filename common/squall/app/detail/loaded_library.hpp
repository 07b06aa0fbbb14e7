#pragma once

#include <dlfcn.h>

#include <string>

namespace squall::detail {

/// A vendor's C library, which may be absent. Its functions return 0 if they succeed.
class LoadedLibrary {
public:
  explicit LoadedLibrary(const std::string& name)
      : handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_NODELETE)) {}
  LoadedLibrary(const LoadedLibrary&) = delete;
  LoadedLibrary& operator=(const LoadedLibrary&) = delete;
  ~LoadedLibrary() {
    if (handle_ != nullptr) dlclose(handle_);
  }

  /// Whether the library has the function, and it succeeds.
  template <class... Arguments> bool call(const char* name, Arguments... arguments) const {
    void* const function = handle_ != nullptr ? dlsym(handle_, name) : nullptr;
    return function != nullptr &&
           reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
  }

private:
  void* handle_;
};

}  // namespace squall::detail
