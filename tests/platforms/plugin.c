// A plugin's constructor and destructor run while the loader holds its lock, which must hang no call.
// With -DPLUGIN this is that plugin, and without it the host.
// usage: host PLUGIN
#include <stdint.h>
#include <stdlib.h>

#ifdef PLUGIN
#include <haarboost.h>

static haarboost_detector *detector;

int detect(void) {
    static const uint8_t pixels[400 * 400];
    const haarboost_image image = {pixels, sizeof pixels, 400, 400, 400, HAARBOOST_PIXEL_GRAY, 0};
    haarboost_model *model = NULL;
    const haarboost_detection *found;
    size_t count;
    if (!detector && (haarboost_model_load_face(&model) || haarboost_detector_new(model, &detector) ||
                      haarboost_detector_set_threads(detector, 4)))
        abort();
    haarboost_model_free(model);
    return haarboost_detector_detect(detector, &image, &found, &count);
}

static void detect_and_free(void) {
    if (detect() != 0) abort();
    haarboost_detector_free(detector);
    detector = NULL;
}

// These workers cannot start before their detector is gone.
__attribute__((constructor)) static void load(void) { detect_and_free(); }

// These were started a moment ago, by the host's call.
__attribute__((destructor)) static void unload(void) { detect_and_free(); }

#else
#ifdef _WIN32
#include <windows.h>
#define OPEN(path) LoadLibraryA(path)
#define SYMBOL GetProcAddress
#define CLOSE FreeLibrary
#else
#include <dlfcn.h>
#define OPEN(path) dlopen(path, RTLD_NOW)
#define SYMBOL dlsym
#define CLOSE !dlclose
#endif

int main(int argc, char **argv) {
    for (int round = 0; round < 10; ++round) {
        void *plugin = argc == 2 ? OPEN(argv[1]) : NULL;
        int (*detect)(void) = plugin ? (int (*)(void))(uintptr_t)SYMBOL(plugin, "detect") : NULL;
        if (!detect || detect() != 0 || !CLOSE(plugin)) return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
#endif
