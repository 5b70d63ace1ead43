// The library takes pixels, not files, so the examples read the simplest image format themselves.
#ifndef PGM_H
#define PGM_H

#include <haarboost.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// Reads a binary 8-bit PGM file whose header has no comment, or exits. Give the result to free_pgm().
static inline haarboost_image read_pgm(const char *path) {
    haarboost_image image = {.format = HAARBOOST_PIXEL_GRAY, .orientation = HAARBOOST_UPRIGHT};
    uint8_t *pixels = NULL;
    unsigned white = 0;
    FILE *file = fopen(path, "rb");
    if (file &&
        fscanf(file, "P5 %5" SCNu32 " %5" SCNu32 " %5u%*c", &image.width, &image.height, &white) == 3) {
        image.stride = image.width;
        image.length = image.stride * image.height;
        image.data = pixels = malloc(image.length);
    }
    if (!pixels || white != 255 || fread(pixels, 1, image.length, file) != image.length) {
        fprintf(stderr, "cannot read %s as a binary 8-bit PGM image without comments\n", path);
        exit(EXIT_FAILURE);
    }
    fclose(file);
    return image;
}

static inline void free_pgm(haarboost_image image) { free((void *)image.data); }

#endif
