// Times haarboost's drop-in class beside cv::CascadeClassifier. `run` builds it and lists the sections.
#include "harness.hpp"

#include <opencv2/videoio.hpp>

#include <cstdio>
#include <fstream>
#include <malloc.h>
#include <map>
#include <set>

namespace {

const fs::path DEFAULT_FACE = stock("haarcascade_frontalface_default");
const fs::path ALT2_FACE = stock("haarcascade_frontalface_alt2");
const fs::path LBP_FACE = stock("lbpcascade_frontalface");

/// The folder of the data sets, or empty.
fs::path data;

const char *kind(const fs::path &cascade) {
    if (cascade.parent_path().parent_path() != STOCK) return "wild";
    return haarboost::CascadeClassifier(cascade).getFeatureType() == 0 ? "stock Haar" : "stock LBP";
}

void header(const char *first) { std::printf("| %s | OpenCV ms | haarboost ms | Ratio |\n|---|--:|--:|--:|\n", first); }

void row(const std::string &name, Times times) {
    std::printf("| %s | %.4g | %.3g | %.1f |\n", name.c_str(), times.theirs, times.ours, times.ratio());
}

void print(const std::map<std::string, Summary> &summaries) {
    std::printf("\n| Set | Geometric mean | Least |\n|---|--:|--:|\n");
    for (const auto &[name, summary] : summaries) {
        std::printf("| %s | %.2f | %.2f |\n", name.c_str(), summary.mean(), summary.least());
    }
}

/// Every cascade on 640×480 photos, on one thread and on two.
void cascades() {
    auto paths = cascades_in(STOCK);
    if (!data.empty()) {
        for (const auto &path : cascades_in(data / "wild")) paths.push_back(path);
    }
    const Frames frames = vga_photos();
    std::map<std::string, Summary> summaries;
    std::printf("| Cascade | OpenCV ms | haarboost ms | Ratio | Ratio on two threads | Our two against our one |\n");
    std::printf("|---|--:|--:|--:|--:|--:|\n");
    for (const auto &path : paths) {
        const Times one = compare(path, frames), two = compare(path, frames, 2);
        std::printf("| %s | %.1f | %.2f | %.1f | %.1f | %.2f |\n", path.stem().c_str(), one.theirs, one.ours,
                    one.ratio(), two.ratio(), one.ours / two.ours);
        const std::string set = kind(path);
        summaries[set + ", one thread"].ratios.push_back(one.ratio());
        summaries[set + ", two threads"].ratios.push_back(two.ratio());
        if (set != "wild") summaries["stock, our two threads against our one"].ratios.push_back(one.ours / two.ours);
    }
    print(summaries);
}

/// Summarises one measure over the stock cascades.
void over_stock(std::map<std::string, Summary> &summaries, const std::string &label,
                const std::function<Times(const fs::path &)> &measure) {
    for (const auto &path : cascades_in(STOCK)) summaries[kind(path) + label].ratios.push_back(measure(path).ratio());
}

void large() {
    std::map<std::string, Summary> summaries;
    const Frames full_hd{mosaic({1920, 1080})}, ultra_hd{mosaic({3840, 2160})};
    over_stock(summaries, ", 1920×1080, one thread", [&](auto path) { return compare(path, full_hd); });
    over_stock(summaries, ", 3840×2160, two threads", [&](auto path) { return compare(path, ultra_hd, 2); });
    print(summaries);
}

void colour() {
    header("BGR, 640×480");
    for (const auto &path : {DEFAULT_FACE, LBP_FACE}) row(path.stem(), compare(path, vga_photos(cv::IMREAD_COLOR)));
}

/// Views into larger frames, each of a new size, as when searching faces for eyes.
void crops() {
    Frames views;
    cv::RNG random(1);
    for (const cv::Mat &frame : vga_photos()) {
        for (int i = 0; i < 12; ++i) {
            const int width = random.uniform(64, 128), height = random.uniform(64, 128);
            const int x = random.uniform(0, VGA.width - width), y = random.uniform(0, VGA.height - height);
            views.push_back(frame(cv::Rect(x, y, width, height)));
        }
    }
    std::map<std::string, Summary> summaries;
    over_stock(summaries, ", crops", [&](auto path) { return compare(path, views); });
    header("Crops of 64 to 127 pixels a side");
    row("haarcascade_eye", compare(stock("haarcascade_eye"), views));
    print(summaries);
}

void loading() {
    cv::setNumThreads(1);
    const Frames small{photo("messi5.jpg", {96, 96})};
    const auto measure = [&](const fs::path &path) {
        const auto first_result = [&](auto classifier) { detect_all(classifier, small); };
        return race([&] { first_result(cv::CascadeClassifier(path)); },
                    [&] { first_result(haarboost::CascadeClassifier(path)); });
    };
    std::map<std::string, Summary> summaries;
    over_stock(summaries, ", loading", measure);
    header("Loading, and one 96×96 frame");
    row(DEFAULT_FACE.stem(), measure(DEFAULT_FACE));
    print(summaries);
}

/// A cascade that accepts a great many windows, on the first frame size that gives 100,000 candidates.
void crowded() {
    if (data.empty()) return;
    const fs::path path = data / "wild/cascades/new_haar_gui_2stages_38x46.xml";
    haarboost::CascadeClassifier weak(path);
    Frames frame;
    std::size_t candidates = 0;
    for (int side = 40; candidates < 100000; side += 10) {
        frame = {mosaic({4 * side, 3 * side})};
        candidates = detect_all(weak, frame, 0)[0].size();
    }
    header(cv::format("%zu candidates, %d×%d", candidates, frame[0].cols, frame[0].rows).c_str());
    row("grouped", compare(path, frame));
    row("ungrouped", compare(path, frame, 1, 0));
}

double status_megabytes(const std::string &field) {
    std::ifstream status("/proc/self/status");
    std::string word;
    double kilobytes = 0;
    while (status >> word && word != field) {}
    status >> kilobytes;
    return kilobytes / 1024;
}

template <class Classifier> double added_megabytes(const Frames &frame) {
    Classifier classifier(DEFAULT_FACE);
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5"; // Resets the peak.
    const double before = status_megabytes("VmRSS:");
    detect_all(classifier, frame);
    return status_megabytes("VmHWM:") - before;
}

void memory() {
    cv::setNumThreads(2);
    Frames gray{mosaic({6000, 4000})}, bgr(1);
    cv::cvtColor(gray[0], bgr[0], cv::COLOR_GRAY2BGR);
    std::printf("| Peak that a 24-megapixel call adds | OpenCV MB | haarboost MB |\n|---|--:|--:|\n");
    for (const auto &[name, frame] : {std::pair("gray", gray), std::pair("BGR", bgr)}) {
        const double ours = added_megabytes<haarboost::CascadeClassifier>(frame);
        std::printf("| %s | %.0f | %.1f |\n", name, added_megabytes<cv::CascadeClassifier>(frame), ours);
    }
}

void scaling() {
    cv::setNumThreads(1);
    haarboost::CascadeClassifier ours(DEFAULT_FACE);
    std::printf("| Megapixels | Nanoseconds a pixel |\n|--:|--:|\n");
    for (const cv::Size size : {cv::Size(1280, 960), {2560, 1920}, {3840, 2880}, {6000, 4000}}) {
        const Frames frame{mosaic(size)};
        const double time = race([] {}, [&] { detect_all(ours, frame); }).ours;
        std::printf("| %.1f | %.1f |\n", size.area() / 1e6, time * 1e6 / size.area());
    }
}

void builtin() {
    cv::setNumThreads(1);
    cv::CascadeClassifier theirs(ALT2_FACE);
    haarboost::CascadeClassifier ours(haarboost::Model::load_face());
    const Frames frames = vga_photos();
    const Times times = race([&] { detect_all(theirs, frames); }, [&] { detect_all(ours, frames); });
    const auto count = static_cast<double>(frames.size());
    header("640×480");
    row("built-in model, against frontalface_alt2", {times.theirs / count, times.ours / count});
}

Frames read_video(const fs::path &path) {
    Frames frames;
    cv::VideoCapture video(path);
    for (cv::Mat frame; frames.size() < 250 && video.read(frame);) {
        cv::cvtColor(frame, frames.emplace_back(), cv::COLOR_BGR2GRAY);
    }
    return frames;
}

/// One control against the plain search: the frame rate, and the share of the plain boxes that it keeps.
void control(const std::string &name, const haarboost::Model &model, const Frames &frames, bool largest, unsigned period) {
    haarboost::Detector plain(model), fast(model);
    plain.set_threads(1);
    fast.set_threads(1).set_largest_only(largest).set_video_period(period);
    std::vector<std::vector<haarboost::Detection>> wanted(frames.size()), found(frames.size());
    const auto play = [&](haarboost::Detector &detector, auto &results) {
        detector.reset();
        for (std::size_t i = 0; i < frames.size(); ++i) detector.detect(haarboost::view(frames[i]), results[i]);
    };
    const Times times = race([&] { play(plain, wanted); }, [&] { play(fast, found); });
    double total = 0, kept = 0;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        std::sort(wanted[i].begin(), wanted[i].end(), [](auto &a, auto &b) { return a.rect.width > b.rect.width; });
        if (largest && !wanted[i].empty()) wanted[i].resize(1);
        for (const auto &object : wanted[i]) {
            total += 1;
            kept += std::any_of(found[i].begin(), found[i].end(), [&](const haarboost::Detection &other) {
                const cv::Rect a = haarboost::to_cv(object.rect), b = haarboost::to_cv(other.rect);
                return 3 * (a & b).area() >= a.area() + b.area(); // Intersection over union of a half.
            });
        }
    }
    std::printf("| %s | %s | %.2f | %.1f | %.1f%% |\n", name.c_str(),
                largest ? "largest only" : cv::format("video, period %u", period).c_str(),
                times.theirs / static_cast<double>(frames.size()), times.ratio(), 100 * kept / total);
}

void realtime() {
    std::vector<fs::path> clips{PHOTOS / "Megamind.avi"};
    if (!data.empty()) clips.push_back(data / "video/04-1.avi");
    const std::pair<std::string, haarboost::Model> models[] = {
        {"frontalface_alt2", haarboost::Model::load(ALT2_FACE)}, {"built-in", haarboost::Model::load_face()}};
    std::printf("| Clip and model | Control | Plain ms | Frame rate × | Boxes kept |\n|---|---|--:|--:|--:|\n");
    for (const auto &clip : clips) {
        const Frames frames = read_video(clip);
        for (const auto &[name, model] : models) {
            const std::string label = cv::format("%d×%d, %s", frames.at(0).cols, frames[0].rows, name.c_str());
            control(label, model, frames, true, 0);
            for (const unsigned period : {5u, 10u}) control(label, model, frames, false, period);
        }
    }
}

} // namespace

int main(int argc, char **argv) try {
    const std::pair<std::string, void (*)()> sections[] = {
        {"cascades", cascades}, {"large", large},   {"colour", colour},   {"crops", crops},     {"loading", loading},
        {"crowded", crowded},   {"memory", memory}, {"scaling", scaling}, {"builtin", builtin}, {"realtime", realtime}};
    std::set<std::string> chosen;
    for (const std::string argument : std::vector<const char *>(argv + 1, argv + argc)) {
        if (std::any_of(std::begin(sections), std::end(sections), [&](auto &known) { return known.first == argument; })) {
            chosen.insert(argument);
        } else if (fs::is_directory(fs::path(argument) / "wild")) {
            data = argument;
        } else {
            throw std::runtime_error(argument + " is neither a section nor the folder of the data sets");
        }
    }
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    for (const auto &[name, section] : sections) {
        if (!chosen.empty() && !chosen.count(name)) continue;
        std::printf("\n## %s\n\n", name.c_str());
        section();
    }
} catch (const std::exception &error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
