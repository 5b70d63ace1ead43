// What the C++ wrapper and the OpenCV drop-in add to the C call, on one thread.
#include "../opencv/harness.hpp"

#include <cstdio>

namespace {

// The median time of each way, taken in turn so that drift falls on all alike.
std::vector<double> microseconds(const cv::Mat &frame, int rounds, int calls) {
    const auto model = haarboost::Model::load(stock("haarcascade_frontalface_alt2"));
    haarboost::Detector detector(model);
    haarboost::CascadeClassifier classifier(model);
    detector.set_threads(1);
    const haarboost::Image image = haarboost::view(frame);
    const haarboost_detection *detections;
    std::size_t count;
    Boxes boxes;
    const std::function<void()> ways[] = {
        [&] { CV_Assert(!haarboost_detector_detect(detector.handle(), &image, &detections, &count)); },
        [&] { detector.detect(image); },
        [&] { classifier.detectMultiScale(frame, boxes); },
    };
    std::vector<std::vector<double>> times(std::size(ways));
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t way = 0; way < times.size(); ++way) {
            ways[way](); // The drop-in has scratch memory of its own, which is cold by now.
            times[way].push_back(milliseconds([&] {
                for (int call = 0; call < calls; ++call) ways[way]();
            }));
        }
    }
    std::vector<double> medians;
    for (auto &way : times) {
        std::sort(way.begin(), way.end());
        medians.push_back(1000 * way[way.size() / 2] / calls);
    }
    return medians;
}

} // namespace

int main() {
    cv::setNumThreads(1);
    const auto vga = microseconds(photo("messi5.jpg", VGA), 151, 1);
    const auto dot = microseconds(photo("messi5.jpg", {1, 1}), 151, 1000);
    std::puts("| Call | 640×480 | Against C | Fixed cost (1×1 frame) |\n|---|---|---|---|");
    const char *names[] = {"C", "`haarboost::Detector`", "`haarboost::CascadeClassifier`"};
    for (std::size_t way = 0; way < vga.size(); ++way) {
        std::printf("| %s | %.2f ms | %+.1f%% | %.2f µs |\n", names[way], vga[way] / 1000,
                    100 * (vga[way] / vga[0] - 1), dot[way]);
    }
}
