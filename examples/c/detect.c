// Prints the faces in a PGM image.
//
//   cc detect.c $(pkg-config --cflags --libs haarboost) -o detect && ./detect photo.pgm
#include "pgm.h"

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s IMAGE.pgm\n", argv[0]);
        return EXIT_FAILURE;
    }
    const haarboost_image image = read_pgm(argv[1]);
    haarboost_model *model = NULL;
    haarboost_detector *detector = NULL;
    const haarboost_detection *faces = NULL;
    size_t count = 0;

    const int failed = haarboost_model_load_face(&model) || haarboost_detector_new(model, &detector) ||
                       haarboost_detector_detect(detector, &image, &faces, &count);
    if (failed) fprintf(stderr, "%s\n", haarboost_last_error());
    for (size_t i = 0; i < count; ++i) {
        const haarboost_rect box = faces[i].rect;
        printf("%" PRIu32 "x%" PRIu32 " at %" PRIu32 ",%" PRIu32 "\n", box.width, box.height, box.x, box.y);
    }

    haarboost_detector_free(detector);
    haarboost_model_free(model);
    free_pgm(image);
    return failed;
}
