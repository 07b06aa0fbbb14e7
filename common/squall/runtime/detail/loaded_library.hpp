#pragma once

#include <squall/runtime/error.hpp>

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

  bool has(const char* name) const { return address_of(name) != nullptr; }

  /// Throws unless the library has the function.
  template <class Function> Function* find(const char* name) const {
    require(has(name), "a vendor's library lacks the function ", name);
    return reinterpret_cast<Function*>(address_of(name));
  }

  /// Whether the library has the function, and it succeeds.
  template <class... Arguments> bool call(const char* name, Arguments... arguments) const {
    auto* const function = reinterpret_cast<int (*)(Arguments...)>(address_of(name));
    return function != nullptr && function(arguments...) == 0;
  }

private:
  void* address_of(const char* name) const {
    return handle_ != nullptr ? dlsym(handle_, name) : nullptr;
  }

  void* handle_;
};

}  // namespace squall::detail
