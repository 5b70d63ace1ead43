// Prints boxes, scores and a trained model, to the bit. Every platform and binding must print the same.
// usage: boxes PHOTO.ppm [MODEL...]
#include <haarboost.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(int condition, const char *otherwise) {
    if (!condition) {
        fprintf(stderr, "%s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

static void check(haarboost_status status) { require(status == HAARBOOST_OK, haarboost_last_error()); }

static haarboost_image read_ppm(const char *path) {
    haarboost_image image = {.format = HAARBOOST_PIXEL_RGB};
    FILE *file = fopen(path, "rb");
    require(file && fscanf(file, "P6 %4" SCNu32 " %4" SCNu32 " 255%*c", &image.width, &image.height) == 2, "no PPM");
    image.stride = 3 * (size_t)image.width;
    image.length = image.stride * image.height;
    uint8_t *pixels = malloc(image.length);
    require(pixels && fread(pixels, 1, image.length, file) == image.length, "cannot read the pixels");
    fclose(file);
    image.data = pixels;
    return image;
}

// The buffer that `orientation` makes into the photo, written to `pixels`.
static haarboost_image stored(haarboost_image photo, haarboost_orientation orientation, uint8_t *pixels) {
    haarboost_image image = photo;
    if (orientation & HAARBOOST_ROTATE_90) {
        image.width = photo.height;
        image.height = photo.width;
        image.stride = 3 * (size_t)image.width;
    }
    for (uint32_t index = 0; index < photo.width * photo.height; index++) {
        haarboost_rect from = {index % photo.width, index / photo.width, 1, 1}, to;
        check(haarboost_rect_to_buffer(&from, image.width, image.height, orientation, &to));
        memcpy(pixels + to.y * image.stride + 3 * to.x, photo.data + 3 * index, 3);
    }
    image.data = pixels;
    image.orientation = orientation;
    return image;
}

// Prints the raw and the grouped boxes in each of the first orientations, and frees the model.
static void search(haarboost_model *model, haarboost_image photo, uint32_t orientations) {
    haarboost_detector *detector;
    check(haarboost_detector_new(model, &detector));
    haarboost_model_free(model);
    uint8_t *pixels = malloc(photo.length);
    require(pixels != NULL, "out of memory");
    for (haarboost_orientation orientation = 0; orientation < orientations; orientation++) {
        haarboost_image image = stored(photo, orientation, pixels);
        for (uint32_t neighbors = 0; neighbors <= 3; neighbors += 3) {
            const haarboost_detection *found;
            size_t count;
            check(haarboost_detector_set_min_neighbors(detector, neighbors));
            check(haarboost_detector_detect(detector, &image, &found, &count));
            require(count > 0 || neighbors > 0, "a model found nothing to compare");
            for (; count > 0; count--, found++) {
                uint32_t score;
                uint64_t weight;
                memcpy(&score, &found->score, sizeof score);
                memcpy(&weight, &found->level_weight, sizeof weight);
                printf("%" PRIu32 " %" PRIu32 " %" PRIu32 " %" PRIu32 " %" PRIu32 " ",
                       orientation, found->rect.x, found->rect.y, found->rect.width, found->rect.height);
                printf("%" PRIu32 " %" PRIx32 " %" PRIx64 "\n", found->neighbors, score, weight);
            }
        }
    }
    free(pixels);
    haarboost_detector_free(detector);
}

// Prints a small model of one patch of the photo.
static void train(haarboost_image photo) {
    haarboost_dataset *dataset;
    check(haarboost_dataset_new(12, 12, &dataset));
    for (uint32_t shift = 0; shift < 64; shift++) {
        haarboost_rect patch = {84 + shift % 8, 30 + shift / 8, 52, 52};
        check(haarboost_dataset_add_objects(dataset, &photo, &patch, 1));
    }
    photo.orientation = HAARBOOST_ROTATE_90;
    check(haarboost_dataset_add_background(dataset, &photo));

    haarboost_trainer *trainer;
    haarboost_model *model;
    haarboost_bytes *json;
    check(haarboost_trainer_new(dataset, "{\"stages\": 2, \"positives\": 200, \"negatives\": 200}", &trainer));
    check(haarboost_trainer_run(trainer, &model));
    check(haarboost_model_save_bytes(model, HAARBOOST_FORMAT_JSON, &json));
    fputs((const char *)haarboost_bytes_data(json), stdout);
    haarboost_bytes_free(json);
    haarboost_model_free(model);
    haarboost_trainer_free(trainer);
    haarboost_dataset_free(dataset);
}

int main(int argc, char **argv) {
    require(argc >= 2, "usage: boxes PHOTO.ppm [MODEL...]");
    haarboost_image photo = read_ppm(argv[1]);
    haarboost_model *model;
    check(haarboost_model_load_face(&model));
    search(model, photo, 16);
    for (int index = 2; index < argc; index++) {
        check(haarboost_model_load(argv[index], &model));
        search(model, photo, 1);
    }
    train(photo);
    free((void *)photo.data);
    return EXIT_SUCCESS;
}
