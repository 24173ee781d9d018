# shellcheck shell=bash
# Shared by the benchmarks: each function prints a file of the size given.

spl() {
    awk -v n="$1" 'BEGIN { print n; for (i = 0; i < n; i++) printf "%.3f 200 %.3f 0 180 %.2f\n", 900 * cos(i / 900), i / 20, sin(i) }'
}

# The line that a save would write for each point.
rail() {
    awk -v n="$1" 'BEGIN {
        print "{ \"points\": ["
        for (i = 0; i < n; i++)
            printf "    { \"pointId\": \"p%d\", \"timeSeconds\": %.4f, \"location\": { \"x\": %.3f, \"y\": %.3f, \"z\": 170 }, " \
                "\"rotation\": { \"pitch\": 0, \"yaw\": %.3f, \"roll\": 0 }, \"fov\": 90 },\n", i, i / 30, 900 * cos(i / 900), i / 3, i / 17
        print "] }"
    }'
}

# Rolling ground, in squares.
obj() {
    awk -v n="$1" 'BEGIN {
        for (i = 0; i < n * n; i++) printf "v %d %.3f %d\n", i % n, sin(i), i / n
        for (i = 1; i < n * (n - 1); i++) if (i % n) printf "f %d %d %d %d\n", i, i + n, i + n + 1, i + 1
    }'
}

# A CSV track of 10 minutes at 60 frames a second. With an argument of 1, it is too shaky to be thinned.
track() {
    awk -v shake="$1" 'BEGIN {
        srand(1)
        print "time,x,y,z,pitch,yaw,roll,fov"
        for (frame = 0; frame <= 36000; frame++) {
            t = frame / 60
            printf "%.6f,%.3f,%.3f,%.3f,%.4f,%.4f,%.4f,%.4f\n", t, 5000 * sin(t / 9) + 8 * shake * rand(), 4000 * cos(t / 7),
                300 + 100 * sin(t), 20 * sin(t / 3) + shake * rand(), 15 * t, 5 * sin(t / 2), 80 + 10 * sin(t / 5)
        }
    }'
}
