#!/usr/bin/env bash
# `sparkjit render` as a user runs it, with no display.
cases=$(realpath "$(dirname "$0")")
examples=$cases/../../examples
# shellcheck source=tests/gpu/common.sh
source "$(dirname "$0")/common.sh"
unset DISPLAY WAYLAND_DISPLAY
write_scene

render() { "$sparkjit" render "$@"; }

# expect_failure STATUS MESSAGE COMMAND...
expect_failure() {
  local status=0
  "${@:3}" 2>errors.txt || status=$?
  grep -qF -- "$2" errors.txt || fail "no '$2' in: $(<errors.txt)"
  expect_equal "$status" "$1"
}

video_facts() { ffprobe -v error -count_frames -show_entries stream=codec_name,width,height,nb_read_frames -of csv=p=0 "file:$1"; }

# One picture, in silence.
expect_equal "$(render scene.toml --steps 2 -o '100%s.png' --validate 2>&1)" ""
mv '100%s.png' one.png
expect_equal "$(pixel 150 200 -i one.png) $(pixel 190 200 -i one.png)" "ffffff 333333"
render scene.toml --steps 2 -o large.png --size 800x600 --no-blur --device 0
expect_equal "$(pixel 306 406 -i large.png) $(pixel 380 400 -i large.png)" "ffffff 000000"

# A sequence is the same however it is split.
mkdir whole split
render "$examples/spark-demo.toml" --from 20 --steps 24 -o whole/f-%04d.png
render "$examples/spark-demo.toml" --from 20 --steps 22 -o split/f-%04d.png --threads 1
render "$examples/spark-demo.toml" --from 23 --steps 24 -o split/f-%04d.png --isa native
expect_equal "$(cd whole && echo *)" "f-0020.png f-0021.png f-0022.png f-0023.png f-0024.png"
diff -r whole split
if cmp -s whole/f-0020.png whole/f-0021.png; then fail "the sparks did not move"; fi

# Every third step; and a saved world goes on, under commands, with its own steps in the names.
mkdir thirds loaded
render "$examples/spark-demo.toml" --steps 25 --every 3 -o thirds/f-%04d.png
expect_equal "$(cd thirds && echo *1.png *3.png)" "f-0021.png f-0003.png"
cmp thirds/f-0021.png whole/f-0021.png
"$sparkjit" run "$examples/spark-demo.toml" --steps 20 --save at-20.world >/dev/null
render "$examples/spark-demo.toml" --load at-20.world --from 0 --steps 4 -o loaded/f-%04d.png
diff -r whole loaded
printf 'size = 8\nparams.light = 0\nlist = [{ name = "a" }]
sprite = [{ lists = ["a"], size = 99, motion = "(while true (set! alpha (param light)))" }]' >lamp.toml
render lamp.toml --steps 2 --commands - -o lamp-%d.png <<<'{"step": 2, "command": "motion.set", "param": "light", "value": 0.2}' >/dev/null
expect_equal "$(pixel 1 1 -i lamp-1.png) $(pixel 1 1 -i lamp-2.png)" "000000 333333"

# Sixteen bits, in each way of drawing.
sed -i 's/light = 0/light = 0.001/' lamp.toml
for device in CPU 0; do
  render lamp.toml --steps 1 --depth 16 --device $device -o deep.png
  expect_equal "$(ffmpeg -v error -i deep.png -f rawvideo -pix_fmt rgba64le - | od -An -tu2 -N8 | xargs)" "66 66 66 65535"
done

# Videos, with odd sides, in a folder whose name a shell or ffmpeg might misread.
awkward="-a:b \$(touch x);'"
mkdir -- "$awkward"
for expected in mp4:h264,102,76,6 webm:vp9,102,76,6 gif:gif,101,75,5; do
  render scene.toml --steps 6 --size 101x75 --output="$awkward/out.${expected%:*}"
  expect_equal "$(video_facts "$awkward/out.${expected%:*}")" "${expected#*:}"
done
render scene.toml --from 2 --steps 2 -o still.gif
expect_equal "$(pixel 150 200 -i still.gif)" ffffff

# A GIF's palette serves its last picture too, and what is clear stays clear.
write_scene $'shape = "square"\nramp.color = [[4, "#ff0000"], [5, "#2040c0"]]'
sed -i '1i background = "#00000000"\nrate = 10' scene.toml
render scene.toml --steps 5 --no-blur -o late.gif
ffmpeg -v error -i late.gif late-%d.png
expect_equal "$(pixel 125 200 -i late-1.png) $(pixel 225 200 -i late-5.png)" "ff0000 2040c0"
expect_equal "$(ffmpeg -v error -i late-5.png -vf format=rgba,alphaextract,crop=1:1:125:200 -f rawvideo - | od -An -tx1)" " 00"
write_scene

# A longer GIF takes no more memory, in ffmpeg or in the driver.
gif_megabytes() {
  python3 -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)' env ASAN_OPTIONS="${ASAN_OPTIONS:-}:quarantine_size_mb=1" \
    "$sparkjit" render scene.toml --steps "$1" -o long.gif
}
short=$(gif_megabytes 60) long=$(gif_megabytes 360)
((long < short + 20)) || fail "a short GIF takes $short MB, and a long one $long"

# A map under a camera that lies between pixels shows no seams.
write_image tile-seams.png 48x16 0xc8c8c8
cp "$cases/tile-seams.toml" .
render tile-seams.toml --steps 1 -o tiles.png
expect_equal "$(ffmpeg -v error -i tiles.png -pix_fmt rgb24 -f rawvideo - | od -An -v -tu1 -w1 | sort -u | xargs)" 200

# A progress bar on a terminal.
# shellcheck disable=SC2016
SPARKJIT=$sparkjit script -qec '"$SPARKJIT" render scene.toml --steps 3 -o bar.png' /dev/null </dev/null >terminal.txt
grep -q '\] step 0 of 3' terminal.txt || fail "no progress bar"

expect_failure 2 "must end in .png" render scene.toml --steps 1 -o out.bmp
expect_failure 2 "numbered name" render scene.toml --from 1 --steps 2 -o out.png
expect_failure 2 "numbered name" render scene.toml --every 2 --steps 2 -o out.png
expect_failure 2 "only a PNG" render scene.toml --depth 16 --steps 2 -o out.mp4
expect_failure 2 "past --steps" render scene.toml --from 3 --steps 2 -o f-%d.png
expect_failure 2 "1280x720" render scene.toml --steps 1 -o out.png --size 0x5
expect_failure 1 "cannot write missing/out.png: No such file" render scene.toml --steps 1 -o missing/out.png
expect_failure 1 "this device allows" render scene.toml --steps 1 -o out.png --size 900000x9
expect_failure 1 "the devices are" render scene.toml --steps 1 -o out.png --device 'no such card'
expect_failure 1 "cannot open a window" "$sparkjit" view scene.toml

# A failed write keeps the old file. The limit on a file's size stands in for a full disk.
echo old | tee kept.png >kept.mp4
small_disk() (trap '' XFSZ && ulimit -f 1 && MESA_SHADER_CACHE_DISABLE=true "$@")
expect_failure 1 "cannot write kept.png: File too large" small_disk render scene.toml --steps 1 -o kept.png
expect_failure 1 "ffmpeg failed" small_disk render scene.toml --steps 9 -o kept.mp4
expect_failure 1 "needs ffmpeg" env PATH=/nowhere "$sparkjit" render scene.toml --steps 1 -o kept.mp4
expect_equal "$(cat kept.png kept.mp4 | xargs) $(find . -name '*.part')" "old old "

# No picture of a sequence replaces one that the scene reads.
write_image f-2.png 8x8 red
cp f-2.png original.png
ln -s scene.toml scene.gif
write_scene 'image = "f-2.png"'
expect_failure 1 "would replace the input f-2.png" render scene.toml --steps 1 -o ./f-2.png
expect_failure 1 "would replace the input f-2.png" render scene.toml --steps 3 -o f-%d.png
expect_failure 1 "would replace the input scene.toml" render scene.toml --steps 1 -o scene.gif
cmp f-2.png original.png

# PNGs as editors save them. The last is interlaced.
for format in gray ya8 gray16be rgb48be rgba64be 'pal8 -vf split[a][b];[a]palettegen[p];[b][p]paletteuse' \
  'rgb24 -flags +ildct'; do
  # shellcheck disable=SC2086
  ffmpeg -v error -y -f lavfi -i "color=white:16x16:d=0.1,format=gray,geq=255*lt(X\\,8)" -frames:v 1 \
    -pix_fmt $format 'my árt.png'
  write_scene $'image = "my árt.png"\ncolor = "#ff8000"'
  render scene.toml --steps 0 -o art.png
  expect_equal "$format $(pixel 94 200 -i art.png) $(pixel 105 200 -i art.png)" "$format ff8000 000000"
done

# With lavapipe's own LLVM loaded ahead of ours, both the JIT and the shaders still work.
write_scene
other_llvm=$(ldd /usr/lib/*/libvulkan_lvp.so | awk '/libLLVM/ { print $3; exit }')
LD_PRELOAD=$other_llvm ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 MESA_SHADER_CACHE_DISABLE=true \
  render scene.toml --steps 2 -o beside.png --device 0
cmp one.png beside.png

# Ctrl-C in the middle of a video. Without job control, a background command would ignore it.
set -m
: >errors.txt
"$sparkjit" render scene.toml --steps 100000000 -o kept.mp4 2>errors.txt &
until [[ -n $(find . -name '*.part' -size +0) || -s errors.txt ]]; do sleep 0.05; done
kill -INT $!
status=0
wait $! || status=$?
expect_equal "$status $(<errors.txt)" "1 sparkjit: interrupted"
set +m
expect_equal "$(<kept.mp4) $(find . -name '*.part')" "old "

# Another run leaves a live render's unfinished file alone, and removes a killed one's.
"$sparkjit" render scene.toml --steps 100000000 -o kept.mp4 2>/dev/null &
until part=$(find . -name '*.part' -size +0 | grep .); do sleep 0.05; done
render scene.toml --steps 0 -o out.png
expect_equal "$(find . -name '*.part')" "$part"
kill -KILL $!
wait $! 2>/dev/null || true
render scene.toml --steps 0 -o out.png
expect_equal "$(<kept.mp4) $(find . -name '*.part')" "old "

write_image sheet.png 10x4 red
write_scene $'image = "sheet.png"\nframes = 3'
expect_failure 1 "10 by 4 pixels does not divide into 3 by 1 frames" "$sparkjit" check scene.toml

# Nothing needs a driver unless it is asked for.
write_scene
export VK_ICD_FILENAMES=$folder/none.json
expect_failure 1 "no Vulkan device" render scene.toml --steps 1 -o out.png --device 0
render scene.toml --steps 2 -o alone.png
expect_equal "$(pixel 150 200 -i alone.png) $(pixel 190 200 -i alone.png)" "ffffff 333333"
"$sparkjit" run scene.toml --steps 1 >/dev/null
"$sparkjit" check "$examples"/{.,large}/*.toml
expect_equal "$("$sparkjit" info | grep Vulkan)" "Vulkan device: none"
