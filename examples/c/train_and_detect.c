// Trains a detector from raw gray buffers, saves it, loads it again and prints what it finds as CSV.
//
//   ./train_and_detect 50x20 '{}' cars.json --positives car*.pgm --backgrounds bg*.pgm --scenes test*.pgm
#include "pgm.h"

#include <stdbool.h>
#include <string.h>

static void check(haarboost_status status) {
    if (status == HAARBOOST_OK) return;
    fprintf(stderr, "%s\n", haarboost_last_error());
    exit(EXIT_FAILURE);
}

static bool is_path(const char *argument) { return argument && strncmp(argument, "--", 2) != 0; }

// The arguments that follow `flag`.
static char **after(char **argv, const char *flag) {
    while (*argv && strcmp(*argv++, flag) != 0) {
    }
    return argv;
}

static void add(haarboost_dataset *dataset, char **paths,
                haarboost_status (*add_image)(haarboost_dataset *, const haarboost_image *)) {
    for (; is_path(*paths); ++paths) {
        const haarboost_image image = read_pgm(*paths);
        check(add_image(dataset, &image));
        free_pgm(image); // The dataset has its own copy.
    }
}

static void train(const haarboost_dataset *dataset, const char *options, const char *model_path) {
    haarboost_trainer *trainer;
    check(haarboost_trainer_new(dataset, options, &trainer));

    // haarboost_trainer_run() does the same without showing progress.
    haarboost_progress progress;
    do {
        check(haarboost_trainer_step(trainer, &progress));
        fprintf(stderr, "stage %" PRIu32 ": keeps %.1f%% of the objects and %.1e of the background\n",
                progress.steps, 100 * progress.hit_rate, progress.false_alarm_rate);
    } while (!progress.stop);

    haarboost_model *model;
    check(haarboost_trainer_make_model(trainer, &model));
    check(haarboost_model_save(model, model_path, HAARBOOST_FORMAT_FROM_PATH));
    haarboost_model_free(model);
    haarboost_trainer_free(trainer);
}

static void print_quoted(const char *text) {
    putchar('"');
    for (; *text; ++text) {
        if (*text == '"') putchar('"');
        putchar(*text);
    }
    putchar('"');
}

static void detect(const char *model_path, char **paths) {
    haarboost_model *model;
    haarboost_detector *detector;
    check(haarboost_model_load(model_path, &model));
    check(haarboost_detector_new(model, &detector));
    check(haarboost_detector_set_min_neighbors(detector, 1));

    puts("image,x,y,width,height,score,neighbors");
    for (; is_path(*paths); ++paths) {
        const haarboost_image image = read_pgm(*paths);
        const haarboost_detection *found;
        size_t count;
        check(haarboost_detector_detect(detector, &image, &found, &count));
        for (; count > 0; --count, ++found) {
            print_quoted(*paths);
            printf(",%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%g,%" PRIu32 "\n", found->rect.x,
                   found->rect.y, found->rect.width, found->rect.height, (double)found->score,
                   found->neighbors);
        }
        free_pgm(image);
    }
    haarboost_detector_free(detector);
    haarboost_model_free(model);
}

int main(int argc, char **argv) {
    uint32_t width, height;
    if (argc < 4 || sscanf(argv[1], "%5" SCNu32 "x%5" SCNu32, &width, &height) != 2) {
        fprintf(stderr,
                "usage: %s WxH OPTIONS MODEL --positives PGM... --backgrounds PGM... --scenes PGM...\n",
                argv[0]);
        return EXIT_FAILURE;
    }
    haarboost_dataset *dataset;
    check(haarboost_dataset_new(width, height, &dataset));
    add(dataset, after(argv, "--positives"), haarboost_dataset_add_positive);
    add(dataset, after(argv, "--backgrounds"), haarboost_dataset_add_background);
    train(dataset, argv[2], argv[3]);
    haarboost_dataset_free(dataset);

    detect(argv[3], after(argv, "--scenes"));
    return EXIT_SUCCESS;
}
