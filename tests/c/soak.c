// Memory stays flat over many frames of changing size.
//
//   soak astronaut.pgm FRAMES
#include "support.h"

int main(int argc, char **argv) {
    CHECK(argc == 3);
    const haarboost_image photo = read_pgm(argv[1]);
    const long frames = atol(argv[2]), tenth = frames / 10;
    CHECK(tenth > 0);
    haarboost_model *model;
    OK(haarboost_model_load_face(&model));
    haarboost_detector *detectors[] = {new_detector(model, 1), new_detector(model, 2),
                                       new_detector(model, 2)};
    OK(haarboost_detector_set_video_period(detectors[2], 4));

    uint32_t random = 1;
    size_t settled = 0, objects = 0;
    for (long frame = 1; frame <= frames; ++frame) {
        const haarboost_rect rect = {130, 20, 8 + next_random(&random) % 250, 8 + next_random(&random) % 250};
        haarboost_image image = crop(photo, rect);
        image.orientation = next_random(&random) % 16;
        objects += detect(detectors[(size_t)frame % LENGTH(detectors)], image).count;
        if (frame % tenth != 0) continue;
        const size_t resident = bytes_in_use().resident;
        printf("%ld frames, %zu objects: %zu KB resident\n", frame, objects, resident >> 10);
        if (frame == tenth) settled = resident;
        CHECK(resident <= settled + (1 << 20));
    }
    CHECK(objects > 0);
}
