// Every member of haarboost.hpp, and through it what every C call does when it succeeds.
//
//   wrapper astronaut.pgm SCRATCH_FOLDER FACE_CASCADE
#include <haarboost.hpp>

#include <cassert>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>

using namespace haarboost;

namespace {

bool equal(const Rect &a, const Rect &b) { return std::memcmp(&a, &b, sizeof a) == 0; }

template <class Call> haarboost_status status_of(Call call) {
    try {
        call();
        return HAARBOOST_OK;
    } catch (const Error &error) {
        assert(error.what()[0] != 0);
        return error.status();
    }
}

void models_save_and_load() {
    const Model model = Model::load_face().with_min_contrast(10);
    assert(model.min_contrast() == 10);
    assert(model.feature_kind() == FeatureKind::Haar);
    assert(model.describe().find("\"stages\":" + std::to_string(model.stage_count())) != std::string::npos);

    const std::string json = model.save_bytes();
    assert(Model::load_bytes(json.data(), json.size()).save_bytes() == json);
    model.save("modèle 顔.json");
    assert(Model::load("modèle 顔.json").save_bytes() == json);
    assert(status_of([] { Model::load("missing.xml"); }) == HAARBOOST_ERROR_IO);
}

void detectors_obey_their_options(const Image &photo, const std::string &cascade) {
    Detector detector(Model::load(cascade));
    const auto faces = detector.set_min_size({60, 60}).detect(photo);
    assert(faces.size() == 1 && faces[0].neighbors > 3 && faces[0].score > 0);
    const Rect face = faces[0].rect;

    std::vector<Detection> found(5);
    detector.set_min_neighbors(0).set_threads(2).detect(photo, found);
    assert(found.size() >= faces[0].neighbors);
    assert(detector.set_scale_factor(1.4).detect(photo).size() < found.size());
    assert(detector.set_largest_only(true).detect(photo).size() == 1);
    detector.set_largest_only(false).set_scale_factor(1.1).set_min_neighbors(3);

    assert(detector.set_region(Rect{0, 300, 100, 100}).detect(photo).empty());
    assert(detector.set_region(std::nullopt)
               .set_min_size({40, 40})
               .set_max_size({45, 45})
               .detect(photo)
               .empty());
    detector.set_min_size({60, 60}).set_max_size({});
    assert(detector.set_equalize(true).detect(photo).at(0).level_weight != faces[0].level_weight);
    detector.set_equalize(false).set_video_period(5);
    for (int frame = 0; frame < 3; ++frame) assert(detector.detect(photo).size() == 1);
    detector.reset();
    detector.release_memory();

    Detector moved = std::move(detector);
    assert(equal(moved.detect(photo).at(0).rect, face));
    assert(status_of([&] { detector.detect(photo); }) == HAARBOOST_ERROR_INVALID_ARGUMENT);

    const Image crop(photo.data + face.y * photo.stride + face.x, face.height * photo.stride,
                     {face.width, face.height}, photo.stride, PixelFormat::Gray);
    assert(moved.score(crop) > 0 && moved.score(crop.oriented(HAARBOOST_BOTTOM_UP)) < 0);
}

// The worked example of docs/detection.md.
void rectangles_map_to_the_upright_picture() {
    const Image phone = Image::gray(nullptr, 0, {640, 480}).oriented(HAARBOOST_ROTATE_90);
    assert(equal(to_upright({50, 300, 120, 80}, phone), {100, 50, 80, 120}));
    assert(equal(to_buffer({100, 50, 80, 120}, phone), {50, 300, 120, 80}));
}

void training_resumes_to_the_same_model(const Image &photo) {
    Dataset dataset({16, 18});
    dataset.add_scene(photo, {{177, 66, 95, 95}});
    dataset.add_objects(photo, {{175, 64, 99, 99}, {179, 68, 91, 91}});
    dataset.add_positive(
        {photo.data + 66 * photo.stride + 177, 95 * photo.stride, {95, 95}, photo.stride, PixelFormat::Gray});
    dataset.add_negative(photo);
    dataset.add_background(photo.oriented(HAARBOOST_BOTTOM_UP));
    const Dataset::Counts counts = dataset.counts();
    assert(counts.positives == 4 && counts.negatives == 1 && counts.backgrounds == 2);

    const std::string options = R"({"stages": 2, "positives": 100, "negatives": 100})";
    Trainer trainer(dataset, options);
    trainer.cancel();
    assert(status_of([&] { trainer.run(); }) == HAARBOOST_ERROR_CANCELLED);
    const Progress first = trainer.step();
    assert(first.steps == 1 && first.step_limit == 2 && first.trees > 0 && first.stop == HAARBOOST_STOP_NONE);
    assert(first.hit_rate > 0.9 && first.false_alarm_rate < first.hit_rate && first.training_error < 0.5);
    assert(trainer.make_model().stage_count() == 1 &&
           trainer.describe().find("\"steps\":1") != std::string::npos);
    assert(trainer.make_model().window().width == 16 && trainer.make_model().window().height == 18);
    trainer.save_checkpoint("checkpoint");

    Trainer resumed = Trainer::resume(dataset, options, "checkpoint");
    assert(resumed.progress().steps == 1 && resumed.run().save_bytes() == trainer.run().save_bytes());
    assert(trainer.progress().stop == HAARBOOST_STOP_STEP_LIMIT);
}

// The worked example of docs/algorithms.md.
void a_matrix_gives_the_published_margins() {
    const std::vector<double> samples{1, 2.1, 0.3, 2, 1.1, 0.4, 1.3, 1, 1.2,
                                      1, 1,   1.1, 2, 1,   1.3, 7,   2, 0.35};
    const std::vector<double> expected{1.42367719,  0.77354739, 0.36808228,
                                       -0.63044655, -0.3250649, -0.3250649};
    const auto classifier =
        Classifier::train(samples, {1, 1, 1, -1, -1, -1}, R"({"thresholds": {"grid": 10}})");
    const auto margins = classifier.predict(samples), errors = classifier.training_errors();
    assert(classifier.feature_count() == 3 && errors.size() == 5 && errors.back() == 0 &&
           margins.size() == 6);
    for (std::size_t i = 0; i < margins.size(); ++i) assert(std::abs(margins[i] - expected[i]) < 1e-8);

    classifier.save("classifier.json");
    const std::string bytes = Classifier::load("classifier.json").save_bytes();
    assert(Classifier::load_bytes(bytes.data(), bytes.size()).predict(samples) == margins);
    assert(status_of([&] { classifier.predict({1, 2}); }) == HAARBOOST_ERROR_INVALID_ARGUMENT);
    assert(status_of([&] { Classifier::train(samples, {}); }) == HAARBOOST_ERROR_INVALID_ARGUMENT);
}

} // namespace

int main(int argc, char **argv) {
    assert(argc == 4);
    std::ifstream file(argv[1], std::ios::binary);
    const std::string pgm(std::istreambuf_iterator<char>(file), {});
    const std::size_t length = 512 * 512;
    const Image photo = Image::gray(&pgm.at(pgm.size() - length), length, {512, 512});
    std::filesystem::current_path(argv[2]);

    models_save_and_load();
    detectors_obey_their_options(photo, argv[3]);
    rectangles_map_to_the_upright_picture();
    training_resumes_to_the_same_model(photo);
    a_matrix_gives_the_published_margins();
}
