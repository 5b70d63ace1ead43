// A small training set that needs no files: bright discs against blotches.
#ifndef FIXTURES_H
#define FIXTURES_H

#include "support.h"

static inline haarboost_image gray_image(const uint8_t *pixels, uint32_t width, uint32_t height) {
    return (haarboost_image){
        pixels, (size_t)width * height, width, height, width, HAARBOOST_PIXEL_GRAY, HAARBOOST_UPRIGHT};
}

static inline haarboost_dataset *discs(const haarboost_image *background) {
    enum { SIDE = 16 };
    haarboost_dataset *dataset;
    OK(haarboost_dataset_new(SIDE, SIDE, &dataset));
    uint32_t random = 1;
    for (int sample = 0; sample < 100; ++sample) {
        uint8_t pixels[SIDE * SIDE];
        for (int i = 0; i < SIDE * SIDE; ++i) {
            const int dx = 2 * (i % SIDE) + 1 - SIDE, dy = 2 * (i / SIDE) + 1 - SIDE;
            pixels[i] = (uint8_t)((dx * dx + dy * dy < 120 ? 50u : 0u) + next_random(&random) % 200);
        }
        const haarboost_image image = gray_image(pixels, SIDE, SIDE);
        OK(haarboost_dataset_add_positive(dataset, &image));
    }
    OK(haarboost_dataset_add_background(dataset, background));
    return dataset;
}

static inline bool same_model(const haarboost_model *a, const haarboost_model *b) {
    haarboost_bytes *json[2];
    OK(haarboost_model_save_bytes(a, HAARBOOST_FORMAT_JSON, &json[0]));
    OK(haarboost_model_save_bytes(b, HAARBOOST_FORMAT_JSON, &json[1]));
    return strcmp((const char *)haarboost_bytes_data(json[0]), (const char *)haarboost_bytes_data(json[1])) ==
           0;
}

#endif
