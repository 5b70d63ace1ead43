// A panic becomes a status. This needs a library built with `--cfg test_panics`, whose work panics on the
// kind of thread that HAARBOOST_TEST_PANIC names. The script that runs it checks that nothing is printed.
//
//   panics astronaut.pgm
#include "fixtures.h"

int main(int argc, char **argv) {
    CHECK(argc == 2);
    alarm(120);
    const haarboost_image photo = read_pgm(argv[1]), head = crop(photo, HEAD);
    haarboost_model *face;
    OK(haarboost_model_load_face(&face));
    haarboost_detector *detector = new_detector(face, 2);
    const results expected = detect(detector, head);
    CHECK(expected.count == 1);
    haarboost_dataset *dataset = discs(&photo);
    haarboost_trainer *trainer;
    OK(haarboost_trainer_new(
        dataset, "{\"rounds\": 9, \"positives\": 100, \"negatives\": 100, \"threads\": 2}", &trainer));

    const char *const threads[] = {"caller", "worker"};
    for (uint32_t i = 0; i < LENGTH(threads); ++i) {
        const haarboost_detection *detections = NULL;
        size_t count;
        haarboost_progress progress;
        CHECK(setenv("HAARBOOST_TEST_PANIC", threads[i], 1) == 0);
        FAILS(haarboost_detector_detect(detector, &head, &detections, &count), HAARBOOST_ERROR_INTERNAL,
              threads[i]);
        FAILS(haarboost_trainer_step(trainer, &progress), HAARBOOST_ERROR_INTERNAL, threads[i]);

        CHECK(unsetenv("HAARBOOST_TEST_PANIC") == 0);
        CHECK(!detections && same(detect(detector, head), expected));
        OK(haarboost_trainer_step(trainer, &progress));
        CHECK(progress.steps == i + 1);
    }
    haarboost_trainer_free(trainer);
    haarboost_detector_free(detector);
    CHECK(has_threads(1));
}
