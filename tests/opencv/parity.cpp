// Holds our results equal to OpenCV's own, order included.
//
//   parity IMAGE... -- MODEL...
//
// OpenCV runs our XML export of each model, and the original too if that is XML.
#include <haarboost_opencv.hpp>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <sstream>

namespace {

// OpenCV's grouping is quadratic, and a weak cascade accepts most windows.
constexpr std::size_t MOST_TO_GROUP = 4000;

struct Case {
    cv::Mat image;
    double scale_factor = 1.1;
    int min_neighbors = 3;
    cv::Size min_size{}, max_size{};
};

struct Found {
    std::vector<cv::Rect> boxes;
    std::vector<int> counts;
    std::vector<double> weights;
};

template <class Classifier> Found boxes(Classifier &classifier, const Case &c) {
    Found found;
    classifier.detectMultiScale(c.image, found.boxes, c.scale_factor, c.min_neighbors, 0, c.min_size,
                                c.max_size);
    return found;
}

template <class Classifier> Found neighbors(Classifier &classifier, const Case &c) {
    Found found;
    classifier.detectMultiScale(c.image, found.boxes, found.counts, c.scale_factor, c.min_neighbors, 0,
                                c.min_size, c.max_size);
    return found;
}

template <class Classifier> Found levels(Classifier &classifier, const Case &c) {
    Found found;
    classifier.detectMultiScale(c.image, found.boxes, found.counts, found.weights, c.scale_factor,
                                c.min_neighbors, 0, c.min_size, c.max_size, true);
    return found;
}

void expect_equal(const char *what, const Case &c, const Found &ours, const Found &theirs) {
    if (ours.boxes == theirs.boxes && ours.counts == theirs.counts && ours.weights == theirs.weights) return;
    std::ostringstream message;
    message.precision(17);
    message << what << " differ on " << c.image.size() << ' ' << cv::typeToString(c.image.type())
            << ", factor " << c.scale_factor << ", neighbours " << c.min_neighbors << ", sizes " << c.min_size
            << " to " << c.max_size << ": " << ours.boxes.size() << " boxes, OpenCV " << theirs.boxes.size();
    const auto first_difference = [&](const auto &a, const auto &b) {
        const auto [x, y] = std::mismatch(a.begin(), a.end(), b.begin(), b.end());
        if (x != a.end() && y != b.end()) message << "; " << *x << ", OpenCV " << *y;
    };
    first_difference(ours.boxes, theirs.boxes);
    first_difference(ours.counts, theirs.counts);
    first_difference(ours.weights, theirs.weights);
    throw std::runtime_error(message.str());
}

cv::Mat in_channels(const cv::Mat &bgr, int channels) {
    if (channels == 3) return bgr;
    cv::Mat converted;
    cv::cvtColor(bgr, converted, channels == 1 ? cv::COLOR_BGR2GRAY : cv::COLOR_BGR2BGRA);
    return converted;
}

// A view of any size and channel count, with padding between its rows, and any options.
Case random_case(const cv::Mat &photo, cv::Size window, cv::RNG &random) {
    const auto pick = [&](auto... values) {
        return std::array{values...}[random.next() % sizeof...(values)];
    };
    const auto side = [&](int least, int most) {
        return std::min(most, random.uniform(least, least + pick(4, 300, 300)));
    };
    const cv::Size size(side(window.width - 1, photo.cols), side(window.height - 1, photo.rows));
    const cv::Point corner(random.uniform(0, photo.cols - size.width + 1),
                           random.uniform(0, photo.rows - size.height + 1));
    const auto limit = [&] {
        const double factor = random.uniform(0.5, 5.0);
        const cv::Size scaled(cvRound(window.width * factor), cvRound(window.height * factor));
        return pick(cv::Size(), cv::Size(), cv::Size(), scaled, scaled, cv::Size(scaled.width, 0),
                    cv::Size(-1, -1));
    };
    Case c{in_channels(photo, pick(1, 3, 4))(cv::Rect(corner, size))};
    c.scale_factor = pick(1.05, 1.1, 1.2, std::sqrt(2.0), 2.0, random.uniform(1.04, 1.6));
    c.min_neighbors = pick(-1, 1, 1, 2, 3, 6);
    c.min_size = limit();
    c.max_size = limit();
    return c;
}

class Comparison {
public:
    explicit Comparison(const std::filesystem::path &path)
        : model_(exportable(haarboost::Model::load(path))), ours_(model_), detector_(model_) {
        const std::string exported = cv::tempfile(".xml");
        model_.save(exported);
        CV_Assert(export_.load(exported) &&
                  theirs_.load(path.extension() == ".xml" ? path.string() : exported));
        std::filesystem::remove(exported);
        CV_Assert(ours_.getOriginalWindowSize() == theirs_.getOriginalWindowSize());
        CV_Assert(ours_.getFeatureType() == theirs_.getFeatureType());
        detector_.set_threads(3).set_equalize(true).set_min_neighbors(0).set_scale_factor(1.3);
    }

    std::string run(const std::vector<cv::Mat> &photos) {
        cv::RNG random(1);
        for (const cv::Mat &photo : photos) {
            compare({photo, 1.1, 1 + static_cast<int>(random.next() % 3)});
            for (int i = 0; i < 4; ++i) compare(random_case(photo, ours_.getOriginalWindowSize(), random));
        }
        compare_equalized_region(photos.front());
        if (candidates_ == 0) throw std::runtime_error("no image gave a candidate, so nothing was compared");
        return std::to_string(candidates_) + " candidates and " + std::to_string(groups_) +
               " groups are equal";
    }

private:
    static haarboost::Model exportable(const haarboost::Model &model) {
        return model.feature_kind() == haarboost::FeatureKind::Haar ? model.with_min_contrast(10) : model;
    }

    // Level weights and neighbour counts also carry the boxes, and the export shares the work with the
    // original.
    void compare(const Case &c) {
        Case ungrouped = c;
        ungrouped.min_neighbors = 0;
        const Found raw = levels(theirs_, ungrouped);
        expect_equal("candidates", ungrouped, levels(ours_, ungrouped), raw);
        candidates_ += raw.boxes.size();
        if (raw.boxes.empty() || raw.boxes.size() > MOST_TO_GROUP) return;

        const Found counted = neighbors(theirs_, c);
        expect_equal("neighbour counts", c, neighbors(ours_, c), counted);
        expect_equal("boxes", c, boxes(ours_, c), {counted.boxes, {}, {}});
        expect_equal("the export's level weights", c, levels(ours_, c), levels(export_, c));
        groups_ += counted.boxes.size();
    }

    // Options that the drop-in lacks, against what an OpenCV program does by hand.
    void compare_equalized_region(const cv::Mat &photo) {
        const cv::Rect region(7, 5, photo.cols - 20, photo.rows - 11);
        Case c{cv::Mat(), 1.3, 0};
        cv::equalizeHist(in_channels(photo(region), 1), c.image);
        const cv::Rect_<std::uint32_t> r = region;
        Found found;
        for (const auto &detection :
             detector_.set_region({{r.x, r.y, r.width, r.height}}).detect(haarboost::view(photo))) {
            found.boxes.push_back(haarboost::to_cv(detection.rect) - region.tl());
        }
        expect_equal("candidates in an equalised region", c, found, boxes(export_, c));
    }

    haarboost::Model model_;
    haarboost::CascadeClassifier ours_;
    haarboost::Detector detector_;
    cv::CascadeClassifier theirs_, export_;
    std::size_t candidates_ = 0, groups_ = 0;
};

} // namespace

int main(int argc, char **argv) {
    cv::setNumThreads(1); // With more, OpenCV's order varies.
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const auto divider = std::find(arguments.begin(), arguments.end(), "--");
    CV_Assert(divider != arguments.begin() && divider != arguments.end() && divider + 1 != arguments.end());

    std::vector<cv::Mat> photos;
    for (auto path = arguments.begin(); path != divider; ++path) {
        photos.push_back(cv::imread(*path));
        CV_Assert(!photos.back().empty());
    }
    int failures = 0;
    for (auto path = divider + 1; path != arguments.end(); ++path) {
        const std::string name = std::filesystem::path(*path).filename();
        try {
            std::cout << name + ": " + Comparison(*path).run(photos) << std::endl;
        } catch (const std::exception &error) {
            std::cout << name + ": FAILED: " + error.what() << std::endl;
            ++failures;
        }
    }
    return failures != 0;
}
