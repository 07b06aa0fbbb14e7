"""Wrong answers that students give, and words of the hint that each must get.

Each is the lesson's solution with some of its text replaced. Blanks match any white space."""

OUT_OF_BOUNDS = "index out of bounds"
HOST_TOUCHES = "touche[ds] (device|a GPU's) memory"

COPY_BACK = "Kokkos::deep_copy(mirror, x);"
DOUBLE = 'Kokkos::parallel_for("lesson::double", count, KOKKOS_LAMBDA(int i) { x(i) *= 2; });'
USE = "use(temporary);"
FENCE_BEFORE = 'Kokkos::fence("lesson::before");'
FENCE_AFTER = 'Kokkos::fence("lesson::after");'
BEND = "(in(i + 2) - in(i + 1)) - (in(i + 1) - in(i))"
PICK = "Kokkos::Experimental::condition(Pack(0.0) < u, left, right)"
POP = "Kokkos::Profiling::popRegion();"
MEAN = 'const Kokkos::View<double*> mean("lesson::mean", x.size());'
SET_WALLS = "set_walls(part_, air_, from);"
WAIT = "MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);"
TO_THE_LEFT = "left_edge, width, MPI_DOUBLE, left, leftwards, ring"

# lesson: {name: (hint, {old: new})}
MISTAKES = {
    0: {
        "reads_the_view": (HOST_TOUCHES, {"= mirror(i)": "= x(i)"}),
        "never_copies": ("deep_copy", {COPY_BACK: ""}),
        "works_on_the_mirror": (
            "no parallel_for",
            {DOUBLE: "", "= mirror(i)": "= 2 * mirror(i)"},
        ),
    },
    1: {
        "no_absolute_value": ("absolute value", {"Kokkos::abs(values(i))": "values(i)"}),
        "no_reducer": ("Kokkos::Max", {"Kokkos::Max<double>(result)": "result"}),
        "skips_the_last": ("first and the last", {"values.size(),": "values.size() - 1,"}),
    },
    2: {
        "swaps_only_the_bounds": (OUT_OF_BOUNDS, {"(int j, int i)": "(int i, int j)"}),
        "swaps_everything": (
            "first index",
            {"(nj, ni)": "(ni, nj)", "a(i, j) += 1": "a(j, i) += 1"},
        ),
        "covers_a_square": ("not every element", {"(nj, ni)": "(ni, ni)"}),
    },
    3: {
        "keeps_the_last": (
            "2 temporaries",
            {"for (int n": "Array<double*> last; for (int n", USE: USE + "last = temporary;"},
        ),
        "has_a_fixed_count": ("8 times", {"n < count": "n < 8"}),
    },
    4: {
        "only_after": ("no fence precedes", {FENCE_BEFORE: ""}),
        "starts_too_early": (
            "started before",
            {FENCE_BEFORE: "", "work();": "Kokkos::fence(); work();"},
        ),
        "reads_too_early": (
            "read before",
            {FENCE_AFTER: "const double s = watch.seconds(); Kokkos::fence(); return s;"},
        ),
    },
    5: {
        "takes_the_faster": ("slower of the two", {"std::max": "std::min"}),
        "multiplies": ("divided by", {"bytes / bytes_a_second": "bytes * bytes_a_second"}),
    },
    6: {
        "is_centred_on_i": (OUT_OF_BOUNDS, {BEND: "in(i - 1) - 2 * in(i) + in(i + 1)"}),
        "runs_over_the_input": (OUT_OF_BOUNDS, {"out.size(),": "in.size(),"}),
        "is_hard_coded": ("should be the slope", {BEND: "6.0 * (i + 1) + 0 * in(i)"}),
    },
    7: {
        "takes_the_upper_bound": ("part 0", {"lower_bound": "upper_bound"}),
        "divides_first": ("cover all rows", {"* part / parts": "/ parts * part"}),
    },
    8: {
        "edges_too_early": (
            "before their halo",
            {"halo.finish(); edges();": "edges(); halo.finish();"},
        ),
        "interior_first": (
            "before the messages leave",
            {"halo.start(); interior();": "interior(); halo.start();"},
        ),
    },
    9: {
        "rounds_each_term": ("but the sum is", {"add(values(i))": "add(Kokkos::round(values(i)))"}),
        "rounds_the_plain_sum": (
            "depends on the order",
            {
                "ReproducibleSum sum{};": "double sum{};",
                "ReproducibleSum & partial) { partial.add(": "double& partial) { partial += (",
                "sum.value()": "std::round(sum)",
            },
        ),
    },
    10: {
        "no_barrier": ("wait until", {"team.team_barrier();": ""}),
        "asks_for_too_little": ("as much scratch", {"shmem_size(columns)": "shmem_size(0)"}),
        "reorders_backwards": (
            "not reordered",
            {"a(row, i) = copy(from(i))": "a(row, from(i)) = copy(i)"},
        ),
    },
    11: {
        "counts_first": (
            "values before it",
            {"++before;": "", "if (is_final)": "++before; if (is_final)"},
        ),
        "counts_only_at_last": ("every pass", {"++before;": "if (is_final) ++before;"}),
        "keeps_zeros": ("zero is not", {"<= 0": "< 0"}),
    },
    12: {
        "asks_all_lanes": (
            "differ in sign",
            {PICK: "(Kokkos::Experimental::all_of(Pack(0.0) < u) ? left : right)"},
        ),
        "goes_downwind": ("u times `left`", {"u, left, right)": "u, right, left)"}),
    },
    13: {
        "one_label": ("one label", {"lesson::copy_back": "lesson::average"}),
        "never_pops": ("never closed", {POP: ""}),
        "allocates_in_the_loop": ("Once is enough", {MEAN: "", "++step) {": "++step) {" + MEAN}),
    },
    14: {
        "allocates_in_a_stage": (
            "in the constructor",
            {SET_WALLS: SET_WALLS + "fluxes_ = make_field(part_);"},
        ),
        "shares_one_view": (
            "first differs in the cell .* fields Solver passes.* by themselves: set_walls",
            {"q_stage_(make_field(part))": "q_stage_(q_)"},
        ),
    },
    15: {
        "leaves_a_loop_on_the_host": (
            HOST_TOUCHES,
            {SET_WALLS: SET_WALLS + "for (int k = 0; k < part_.nz; ++k) from(rho_w, k, 0) = 0;"},
        ),
        "misses_the_last_face": (
            r"compute_fluxes along x is the first.*\(rho, k = 2, i = \d\d\).*cover its range",
            {"part.nx + 2 + di)": "part.nx + 2)"},
        ),
        "lifts_the_air": (
            r"update_cells along z is the first.*\(rho_w, k = 2, i = 2\)",
            {"-g * from": "g * from"},
        ),
    },
    16: {
        "swaps_the_neighbours": (
            "differs is set_sides.*neighbour on that side",
            {"auto next =": "std::swap(part_.left, part_.right); auto next ="},
        ),
        "sums_one_rank": ("over all ranks", {"MPI_SUM, part.comm": "MPI_SUM, MPI_COMM_SELF"}),
    },
    17: {
        "counts_the_end_in": (
            "first that is left out",
            {"q.extent_int(1) - 1": "q.extent_int(1) - 2"},
        ),
        "swaps_the_indices": (OUT_OF_BOUNDS, {"(int j, int i)": "(int i, int j)"}),
        "iterates_left": (
            "match the layout",
            {"Kokkos::Iterate::Right>": "Kokkos::Iterate::Left>"},
        ),
        "leaves_the_order_open": (
            "Left by default",
            {", Kokkos::Iterate::Right, Kokkos::Iterate::Right>": ">"},
        ),
    },
    18: {
        "fences_everything": ("wait for the interior", {"first.fence(": "Kokkos::fence("}),
        "fences_the_wrong_one": ("before the edges", {"first.fence(": "second.fence("}),
        "returns_early": ("may still be running", {'second.fence("lesson::interior");': ""}),
    },
    19: {
        "has_one_tag": ("a tag of its own", {"rightwards = 1": "rightwards = 0"}),
        "never_waits": ("without waiting for 4", {WAIT: ""}),
        "forgets_the_sends": ("without waiting for 2", {"MPI_Waitall(4,": "MPI_Waitall(2,"}),
        "waits_for_a_send_first": (
            "before its receive is posted",
            {
                f"MPI_Isend({TO_THE_LEFT}, &requests[2]);": "",
                "MPI_Irecv(right_ghosts,": f"MPI_Isend({TO_THE_LEFT}, &requests[2]);"
                "MPI_Wait(&requests[2], MPI_STATUS_IGNORE); MPI_Irecv(right_ghosts,",
            },
        ),
        "blocks_after_one_receive": (
            "blocking send",
            {
                f"MPI_Isend({TO_THE_LEFT}, &requests[2]);": "requests[2] = MPI_REQUEST_NULL;",
                "MPI_Irecv(right_ghosts,": f"MPI_Send({TO_THE_LEFT}); MPI_Irecv(right_ghosts,",
            },
        ),
        "sends_first": (
            "for ever",
            {
                "MPI_Irecv(line,": f"MPI_Send({TO_THE_LEFT}); MPI_Irecv(line,",
                f"MPI_Isend({TO_THE_LEFT}, &requests[2]);": "requests[2] = MPI_REQUEST_NULL;",
            },
        ),
    },
    20: {
        "blames_who_waits": ("waits least", {"min_element": "max_element"}),
        "averages_over_all": ("other ranks alone", {"(sum - *late) / (ranks - 1)": "sum / ranks"}),
    },
    21: {
        "keeps_the_diagonal": ("sweep upwards", {"- e.below(k, i) * ratio(k - 1, i)": ""}),
        "stops_above_the_floor": ("down from it to level 0", {"k >= 0": "k > 0"}),
        "shares_one_column": (
            "cannot share scratch",
            {
                "ratio(0, i) =": "ratio(0, 0) =",
                "ratio(k - 1, i)": "ratio(k - 1, 0)",
                "ratio(k, i) =": "ratio(k, 0) =",
                "-= ratio(k, i)": "-= ratio(k, 0)",
            },
        ),
    },
    22: {
        "takes_a_new_colour": (
            "lowest colour",
            {
                "taken.contains(colour);": "colour < *taken.rbegin() + 1;",
                "std::set<int> taken;": "std::set<int> taken{-1};",
            },
        ),
        "relaxes_all_each_time": (
            "only the rows of its colour",
            {"if (colours(i) != colour) return;": ""},
        ),
    },
    23: {
        "rounds_down": ("nearest unit", {"Kokkos::round": "Kokkos::floor"}),
        "scans_inclusively": (
            "out of bounds",
            {"next(cell) = before;": "next(cell) = before + count;"},
        ),
    },
}
