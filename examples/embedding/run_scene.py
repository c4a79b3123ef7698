"""Runs a scene through ctypes, and prints the sprites of one list.

Usage: run_scene.py SCENE LIST STEPS [LIBRARY]
"""

import ctypes
import sys
from ctypes import byref, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p


class SpriteState(ctypes.Structure):
    """sj_sprite_state."""

    _fields_ = (
        *((name, ctypes.c_double) for name in ("xpos", "ypos", "xvel", "yvel")),
        ("frame", ctypes.c_int32),
        ("tick", ctypes.c_int32),
        ("look", c_uint32),
    )


def run(sj: ctypes.CDLL, path: str, list_name: str, steps: int) -> list[SpriteState]:
    """Returns the list's sprites after some steps, or exits with the reason."""
    sj.sj_world_message.restype = c_char_p
    scene, world, message = c_void_p(), c_void_p(), c_char_p()

    def check(status: int) -> None:
        if status != 0:
            sys.exit((message.value or sj.sj_world_message(world)).decode())

    try:
        check(sj.sj_scene_load(path.encode(), None, byref(scene), byref(message)))
        check(sj.sj_world_create(scene, None, byref(world), byref(message)))
        for _ in range(steps):
            check(sj.sj_world_step(world))

        which, length, count = c_uint32(), c_uint64(), c_size_t()
        check(sj.sj_list_find(world, list_name.encode(), byref(which)))
        check(sj.sj_list_length(world, which, byref(length)))
        states = (SpriteState * length.value)()
        room = c_size_t(len(states))
        check(sj.sj_list_copy(world, which, states, room, byref(count)))
        return list(states)
    finally:
        sj.sj_free(message)
        sj.sj_world_destroy(world)
        sj.sj_scene_destroy(scene)


def main(arguments: list[str]) -> None:
    if len(arguments) not in (3, 4) or not arguments[2].isdecimal():
        sys.exit(__doc__)
    library = ctypes.CDLL(arguments[3] if len(arguments) == 4 else "libsparkjit.so.0")
    for s in run(library, arguments[0], arguments[1], int(arguments[2])):
        print(f"[{s.xpos:g},{s.ypos:g},{s.xvel:g},{s.yvel:g},{s.frame},{s.tick}]")


if __name__ == "__main__":
    main(sys.argv[1:])
