"""Copy this folder into a Spack repository, then in a checkout: spack dev-build squall@0.3.0"""

from typing import List

from spack.package import depends_on, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Squall(CMakePackage):
    """Physics proxy mini-apps on Kokkos, MPI and PnetCDF."""

    has_code = False  # The source comes from the checkout.
    license("BSD-3-Clause")
    version("0.3.0")

    variant("apps", default=True, description="Build the programs, and not only squall::core")
    variant("plot", default=True, description="Install what squall-plot needs", when="+apps")

    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("kokkos@4.7: cxxstd=20")
    for name in (
        "mpi",
        "parallel-netcdf@1.12:",
        "netcdf-c",
        "libarchive",
        "udunits",
        "zlib-api",
        "fmt",
        "nlohmann-json",
        "tomlplusplus",
    ):
        depends_on(name, when="+apps")
    depends_on("python@3.11:", when="+apps", type="run")
    for name in ("py-matplotlib@3.6:", "py-netcdf4", "py-cf-units", "py-cf-xarray", "py-metpy"):
        depends_on(name, when="+plot", type="run")
    depends_on("googletest +gmock", when="+apps", type="test")

    def cmake_args(self) -> List[str]:
        kokkos = self["kokkos"]
        compiler = self["hip"].hipcc if kokkos.spec.satisfies("+rocm") else kokkos.kokkos_cxx
        return [
            self.define("CMAKE_CXX_COMPILER", compiler),
            self.define_from_variant("SQUALL_PARALLEL", "apps"),
            self.define("SQUALL_TESTS", self.run_tests),
            self.define("SQUALL_NATIVE", False),  # Spack sets the target itself.
        ]
