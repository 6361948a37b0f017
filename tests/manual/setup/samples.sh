ffmpeg -v error -f lavfi -i testsrc=320x240 -frames 1 photo.png
ffmpeg -v error -f lavfi -i testsrc=1280x720 -frames 3 street.mp4
cp photo.png samples/networks/hmax
