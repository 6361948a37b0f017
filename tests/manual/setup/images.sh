ffmpeg -v error -f lavfi -i testsrc=64x48 -frames 1 photo.png
