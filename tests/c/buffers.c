// Every format and orientation gives the upright picture's boxes, and no byte outside a buffer is touched.
//
//   buffers astronaut.pgm FACE_CASCADE
#include "support.h"

#include <sys/mman.h>

static haarboost_image photo;
static haarboost_model *model;

static const size_t BYTES_PER_PIXEL[] = {[HAARBOOST_PIXEL_GRAY] = 1,
                                         [HAARBOOST_PIXEL_RGB] = 3,
                                         [HAARBOOST_PIXEL_BGR] = 3,
                                         [HAARBOOST_PIXEL_RGBA] = 4,
                                         [HAARBOOST_PIXEL_BGRA] = 4};

// Memory between two pages that may not be read.
enum { ARENA_LENGTH = 1 << 22, GUARD_LENGTH = 1 << 16 };
static uint8_t *arena;

static uint8_t *against_guard(size_t length, bool at_end) {
    CHECK(length <= ARENA_LENGTH && mprotect(arena, ARENA_LENGTH, PROT_READ | PROT_WRITE) == 0);
    return at_end ? arena + ARENA_LENGTH - length : arena;
}

// The header's steps, one at a time.
static haarboost_rect to_upright(haarboost_rect rect, haarboost_image image) {
    uint32_t width = image.width, height = image.height;
    if (image.orientation & HAARBOOST_BOTTOM_UP) rect.y = height - rect.y - rect.height;
    for (uint32_t turn = 0; turn < (image.orientation & HAARBOOST_ROTATE_270); ++turn) {
        rect = (haarboost_rect){height - rect.y - rect.height, rect.x, rect.height, rect.width};
        const uint32_t old_width = width;
        width = height;
        height = old_width;
    }
    if (image.orientation & HAARBOOST_MIRROR) rect.x = width - rect.x - rect.width;
    return rect;
}

// A read-only buffer that shows `picture` once it is made upright.
static haarboost_image lay_out(haarboost_image picture, haarboost_pixel_format format,
                               haarboost_orientation orientation, size_t padding, bool at_end) {
    const bool sideways = orientation & HAARBOOST_ROTATE_90;
    const size_t pixel = BYTES_PER_PIXEL[format];
    haarboost_image image = {.format = format, .orientation = orientation};
    image.width = sideways ? picture.height : picture.width;
    image.height = sideways ? picture.width : picture.height;
    image.stride = image.width * pixel + padding;
    image.length = image.stride * image.height - padding;
    uint8_t *data = against_guard(image.length, at_end);
    for (uint32_t y = 0; y < image.height; ++y) {
        for (uint32_t x = 0; x < image.width; ++x) {
            const haarboost_rect source = to_upright((haarboost_rect){x, y, 1, 1}, image);
            memset(data + y * image.stride + x * pixel, *crop(picture, source).data, pixel);
        }
    }
    CHECK(mprotect(arena, ARENA_LENGTH, PROT_READ) == 0);
    image.data = data;
    return image;
}

static void in_every_layout(haarboost_image picture,
                            void (*test)(haarboost_image picture, haarboost_image buffer)) {
    for (haarboost_pixel_format format = HAARBOOST_PIXEL_GRAY; format <= HAARBOOST_PIXEL_BGRA; ++format) {
        for (haarboost_orientation orientation = 0; orientation < 16; ++orientation) {
            test(picture, lay_out(picture, format, orientation, 0, false));
            test(picture, lay_out(picture, format, orientation, 0, true));
            test(picture, lay_out(picture, format, orientation, 5, true));
        }
    }
}

static haarboost_detector *detector;

static void gives_the_upright_results(haarboost_image picture, haarboost_image buffer) {
    results found = detect(detector, buffer);
    for (size_t i = 0; i < found.count; ++i) {
        const haarboost_rect rect = found.detections[i].rect, upright = to_upright(rect, buffer);
        haarboost_rect *mapped = &found.detections[i].rect, back;
        OK(haarboost_rect_to_upright(mapped, buffer.width, buffer.height, buffer.orientation, mapped));
        OK(haarboost_rect_to_buffer(mapped, buffer.width, buffer.height, buffer.orientation, &back));
        CHECK(memcmp(mapped, &upright, sizeof upright) == 0 && memcmp(&back, &rect, sizeof rect) == 0);
    }
    CHECK(same(found, detect(detector, picture)));

    double margin, expected;
    OK(haarboost_detector_score(detector, &buffer, &margin));
    OK(haarboost_detector_score(detector, &picture, &expected));
    CHECK(margin == expected);
}

static void a_face_is_found_in_every_layout(void) {
    detector = new_detector(model, 2);
    CHECK(detect(detector, crop(photo, HEAD)).count == 1);
    in_every_layout(crop(photo, HEAD), gives_the_upright_results);
}

// Sizes on each side of the window and of the vector widths.
static void small_frames_stay_inside_their_buffers(void) {
    static const uint32_t sizes[][2] = {{1, 1},   {1, 40},  {23, 25}, {24, 24}, {31, 33},
                                        {32, 64}, {63, 26}, {65, 48}, {129, 27}};
    detector = new_detector(model, 1);
    for (int32_t equalize = 0; equalize <= 1; ++equalize) {
        OK(haarboost_detector_set_equalize(detector, equalize));
        for (size_t i = 0; i < LENGTH(sizes); ++i) {
            in_every_layout(crop(photo, (haarboost_rect){180, 80, sizes[i][0], sizes[i][1]}),
                            gives_the_upright_results);
        }
    }
}

static void finds_the_face_in_a_region(haarboost_image picture, haarboost_image buffer) {
    const haarboost_rect part = {9, 4, picture.width - 9, picture.height - 4};
    haarboost_rect region;
    OK(haarboost_rect_to_buffer(&part, buffer.width, buffer.height, buffer.orientation, &region));
    OK(haarboost_detector_set_region(detector, &region));
    results found = detect(detector, buffer);
    CHECK(found.count == 1);
    haarboost_rect *rect = &found.detections[0].rect;
    *rect = to_upright(*rect, buffer);
    rect->x -= part.x;
    rect->y -= part.y;
    OK(haarboost_detector_set_region(detector, NULL));
    CHECK(same(found, detect(detector, crop(picture, part))));
}

static void a_region_is_in_the_buffers_coordinates(void) {
    detector = new_detector(model, 1);
    in_every_layout(crop(photo, HEAD), finds_the_face_in_a_region);
}

static void is_copied_into_a_dataset(haarboost_image picture, haarboost_image buffer) {
    (void)picture;
    const haarboost_rect box = {buffer.width - 20, buffer.height - 20, 20, 20};
    haarboost_dataset *dataset;
    OK(haarboost_dataset_new(16, 16, &dataset));
    OK(haarboost_dataset_add_positive(dataset, &buffer));
    OK(haarboost_dataset_add_negative(dataset, &buffer));
    OK(haarboost_dataset_add_background(dataset, &buffer));
    OK(haarboost_dataset_add_scene(dataset, &buffer, &box, 1));
    haarboost_dataset_free(dataset);
}

static void datasets_stay_inside_their_buffers(void) {
    in_every_layout(crop(photo, (haarboost_rect){180, 80, 65, 47}), is_copied_into_a_dataset);
}

static void model_bytes_need_no_terminator(void) {
    for (haarboost_model_format format = HAARBOOST_FORMAT_JSON; format <= HAARBOOST_FORMAT_OPENCV_XML; ++format) {
        haarboost_bytes *bytes;
        haarboost_model *loaded;
        OK(haarboost_model_save_bytes(model, format, &bytes));
        const size_t whole = haarboost_bytes_length(bytes), half = whole / 2;
        const uint8_t *data = haarboost_bytes_data(bytes);
        CHECK(strlen((const char *)data) == whole);
        OK(haarboost_model_load_bytes(memcpy(against_guard(whole, true), data, whole), whole, &loaded));
        FAILS(haarboost_model_load_bytes(memcpy(against_guard(half, true), data, half), half, &loaded),
              HAARBOOST_ERROR_INVALID_MODEL, "");
        CHECK(same(detect(new_detector(loaded, 1), photo), detect(new_detector(model, 1), photo)));
    }
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    photo = read_pgm(argv[1]);
    model = load_model(argv[2]);
    arena = mmap(NULL, ARENA_LENGTH + 2 * GUARD_LENGTH, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(arena != MAP_FAILED);
    arena += GUARD_LENGTH;

    RUN(a_face_is_found_in_every_layout);
    RUN(small_frames_stay_inside_their_buffers);
    RUN(a_region_is_in_the_buffers_coordinates);
    RUN(datasets_stay_inside_their_buffers);
    RUN(model_bytes_need_no_terminator);
    return failed_tests;
}
