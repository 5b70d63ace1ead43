// Holds out a fifth of some crops and backgrounds, and pastes the one into the other, so that settings can be
// compared without looking at any test scene.
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace fs = std::filesystem;

/// Lists four fifths of a folder's files in `list`, and returns the others. Neighbours often show the same thing, so
/// they stay together.
std::vector<fs::path> hold_out(const fs::path &folder, const fs::path &list) {
    std::vector<fs::path> all(fs::directory_iterator(fs::absolute(folder)), {}), held;
    std::sort(all.begin(), all.end());
    std::ofstream kept(list);
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (i / 10 % 5 == 4) {
            held.push_back(all[i]);
        } else {
            kept << all[i].string() << '\n';
        }
    }
    return held;
}

/// Blends a crop, a little turned, into a box of the scene. Its edge fades, or it would give the object away.
void paste(const cv::Mat &crop, cv::Mat &scene, cv::Rect box, cv::RNG &rng) {
    const cv::Size size = box.size();
    const cv::Mat turn = cv::getRotationMatrix2D(cv::Point2f(size - cv::Size(1, 1)) / 2, rng.gaussian(4), 1);
    cv::Mat object, share = cv::Mat::ones(size, CV_32F);
    cv::resize(crop, object, size, 0, 0, size.width < crop.cols ? cv::INTER_AREA : cv::INTER_CUBIC);
    cv::warpAffine(object, object, turn, size, cv::INTER_CUBIC, cv::BORDER_REPLICATE);
    cv::GaussianBlur(share, share, {}, size.height / 24.0, 0, cv::BORDER_CONSTANT);
    cv::blendLinear(object, scene(box), share, 1 - share, scene(box));
}

int main(int count, char **arguments) {
    if (count != 6) {
        std::cerr << "usage: paste CROPS BACKGROUNDS SMALLEST_WIDTH COPIES OUT\n";
        return 2;
    }
    const fs::path out = arguments[5];
    const auto crops = hold_out(arguments[1], out / "positives.txt");
    const auto backgrounds = hold_out(arguments[2], out / "backgrounds.txt");
    const std::size_t objects = crops.size() * std::stoul(arguments[4]);
    std::ofstream info(out / "info.dat");
    cv::RNG rng;
    for (std::size_t i = 0; i < backgrounds.size(); ++i) {
        cv::Mat scene = cv::imread(backgrounds[i], cv::IMREAD_GRAYSCALE);
        std::vector<cv::Rect> boxes;
        for (std::size_t object = i; object < objects; object += backgrounds.size()) {
            const cv::Mat crop = cv::imread(crops[object % crops.size()], cv::IMREAD_GRAYSCALE);
            const int width = cvRound(std::stod(arguments[3]) * std::pow(3, rng.uniform(0.0, 1.0)));
            const cv::Size size(width, width * crop.rows / crop.cols), room = scene.size() - size;
            if (room.empty()) continue;
            const cv::Rect box({rng.uniform(0, room.width), rng.uniform(0, room.height)}, size);
            if (std::any_of(boxes.begin(), boxes.end(), [&](cv::Rect other) { return (box & other).area(); })) continue;
            paste(crop, scene, boxes.emplace_back(box), rng);
        }
        const std::string name = std::to_string(i) + ".pgm";
        cv::imwrite(out / name, scene);
        info << name << ' ' << boxes.size();
        for (const cv::Rect box : boxes) info << ' ' << box.x << ' ' << box.y << ' ' << box.width << ' ' << box.height;
        info << '\n';
    }
}
