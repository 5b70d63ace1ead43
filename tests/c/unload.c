// A host may load and unload the library again and again. This program is not linked with it.
//
//   unload astronaut.pgm libhaarboost.so
#include "support.h"

#include <dlfcn.h>

#define CALL(function) ((__typeof__(&function))(uintptr_t)symbol(library, #function))

static haarboost_image photo;

static void *symbol(void *library, const char *name) {
    void *address = dlsym(library, name);
    CHECK(address);
    return address;
}

static void *load_detect_and_unload(void *path) {
    const haarboost_image head = crop(photo, HEAD);
    for (int round = 0; round < 200; ++round) {
        void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        CHECK(library);
        haarboost_model *model;
        haarboost_detector *detector;
        const haarboost_detection *detections;
        size_t count;
        CHECK(CALL(haarboost_model_load_face)(&model) == HAARBOOST_OK);
        CHECK(CALL(haarboost_detector_new)(model, &detector) == HAARBOOST_OK);
        CHECK(CALL(haarboost_detector_set_threads)(detector, 4) == HAARBOOST_OK);
        CHECK(CALL(haarboost_detector_detect)(detector, &head, &detections, &count) == HAARBOOST_OK &&
              count == 1);
        CHECK(has_threads(2 + 3));
        // An error leaves a message on this thread, which then outlives the library.
        CHECK(CALL(haarboost_detector_set_scale_factor)(detector, 0) == HAARBOOST_ERROR_INVALID_ARGUMENT);
        CALL(haarboost_model_free)(model);
        CALL(haarboost_detector_free)(detector);
        CHECK(dlclose(library) == 0);
        CHECK(has_threads(2));
    }
    return NULL;
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    alarm(120);
    photo = read_pgm(argv[1]);
    join_thread(start_thread(load_detect_and_unload, argv[2]));
    CHECK(has_threads(1));
}
