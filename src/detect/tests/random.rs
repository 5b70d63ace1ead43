//! Pictures and models that aim at the screen's weak spots: thresholds sit on values that really occur.

use crate::{
    Frame, GrayImage, Model, Rect, Size,
    boost::{Child, Node, Tree},
    feature::{Haar, Lbp, WeightedRect, inverse_norm},
    image::{Integral, Planes, Window},
    model::{Cascade, HaarTest, LbpTest, Stage, Stages},
};
use rand::{Rng, seq::IndexedRandom};
use rand_pcg::Pcg32;

pub fn window(rng: &mut Pcg32) -> Size {
    let largest = *[8, 26, 26, 26, 50, 130].choose(rng).unwrap();
    Size::new(rng.random_range(3..largest), rng.random_range(3..largest))
}

fn draw(size: Size, mut pixel: impl FnMut(u32, u32) -> u8) -> GrayImage {
    let pixels: Vec<u8> = (0..size.area() as u32).map(|i| pixel(i % size.width, i / size.width)).collect();
    Frame::gray(&pixels, size.width, size.height).unwrap().to_gray().unwrap()
}

pub fn picture(rng: &mut Pcg32, size: Size) -> GrayImage {
    let (kind, cell) = (rng.random_range(0..6), rng.random_range(1..30));
    draw(size, |x, y| match kind {
        0 => rng.random(),
        1 => 255 * u8::from(rng.random_bool(0.5)),
        2 => 255 * ((x / cell + y / cell) % 2) as u8,
        3 => 255 * u8::from(rng.random_bool(0.99)),
        // Its standard deviation is right at OpenCV's minimum contrast.
        4 => rng.random_range(221..=255),
        _ => (x * x / (cell + 9) + y * cell / 4 + rng.random_range(0..9)) as u8,
    })
}

/// White squares on black.
pub fn spots(size: Size, squares: &[Rect]) -> GrayImage {
    draw(size, |x, y| {
        255 * u8::from(squares.iter().any(|square| square.intersection(Rect::new(x, y, 1, 1)).is_some()))
    })
}

/// Finds a white square that fills the middle half of its window.
pub fn spot_model() -> Model {
    let part = |rect, weight| WeightedRect { rect, weight };
    let rects =
        [part(Rect::new(0, 0, 16, 16), -1.0), part(Rect::new(4, 4, 8, 8), 4.0), WeightedRect::default()];
    let test = HaarTest { feature: Haar { rects, tilted: false }, threshold: 1.55 };
    let trees = vec![Tree { nodes: vec![Node { test, left: Child::Leaf(-1.0), right: Child::Leaf(1.0) }] }];
    let stages = Stages::Haar(vec![Stage { trees, threshold: 0.0, chained: false }]);
    Model::new(Cascade { window: Size::new(16, 16), min_contrast: 10.0, stages }).unwrap()
}

pub fn model(rng: &mut Pcg32, window: Size, image: &GrayImage) -> Model {
    let mut integral = Integral::default();
    integral.compute(image.view(), Planes { squares: true, tilted: true }).unwrap();
    let (across, down) = (image.size().width - window.width, image.size().height - window.height);
    let samples: Vec<_> =
        (0..300).map(|_| integral.window(rng.random_range(0..=across), rng.random_range(0..=down))).collect();
    let value =
        |feature: &Haar, sample: &Window| feature.value(sample, inverse_norm(sample, window).unwrap_or(0.0));
    let stages = if rng.random_bool(0.25) {
        let test = |rng: &mut Pcg32| {
            let (width, height) =
                (rng.random_range(1..=window.width / 3), rng.random_range(1..=window.height / 3));
            let (x, y) = (
                rng.random_range(0..=window.width - 3 * width),
                rng.random_range(0..=window.height - 3 * height),
            );
            LbpTest { feature: Lbp { cell: Rect::new(x, y, width, height) }, left_codes: rng.random() }
        };
        Stages::Lbp(stages(rng, &samples, test, |test, sample| test.goes_left(test.feature.code(sample))))
    } else {
        let tilts = rng.random_bool(0.5);
        let test = |rng: &mut Pcg32| {
            let tilted = tilts && rng.random();
            let feature = haar(rng, window, tilted);
            let seen = value(&feature, samples.choose(rng).unwrap());
            let choices =
                [seen, seen, seen, seen, seen.next_up(), seen.next_up(), 0.0, 3.0 * seen, 1e20 * seen];
            HaarTest { feature, threshold: *choices.choose(rng).unwrap() }
        };
        Stages::Haar(stages(rng, &samples, test, |test, sample| {
            value(&test.feature, sample) < test.threshold
        }))
    };
    Model::new(Cascade { window, min_contrast: *[10.0, 10.0, 1.0, 3.3].choose(rng).unwrap(), stages })
        .unwrap()
}

fn haar(rng: &mut Pcg32, window: Size, tilted: bool) -> Haar {
    /// Cells across and down, then the inner rectangles' first cells and their weight.
    type Template = (u32, u32, &'static [(u32, u32)], f32);
    const TEMPLATES: [Template; 8] = [
        (2, 1, &[(1, 0)], 2.0),
        (1, 2, &[(0, 0)], 2.0),
        (3, 1, &[(1, 0)], 3.0),
        (1, 3, &[(0, 1)], 2.0),
        (2, 2, &[(0, 0), (1, 1)], 2.0),
        (3, 3, &[(1, 1)], 9.0),
        (3, 2, &[(0, 0), (2, 1)], -7.0),
        (1, 1, &[(0, 0), (0, 0)], 5.0),
    ];
    loop {
        let &(across, down, inner, weight) = TEMPLATES.choose(rng).unwrap();
        let [a, b, x, y] =
            [window.width, window.height, window.width, window.height].map(|n| rng.random_range(0..n));
        let (w, h) = (across * (a / across + 1), down * (b / down + 1));
        if x + w > window.width
            || if tilted { x < h || y + w + h > window.height } else { y + h > window.height }
        {
            continue;
        }
        let scale = *[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, -1.0, 2.0, 0.37].choose(rng).unwrap();
        let mut rects = [WeightedRect::default(); 3];
        rects[0] = WeightedRect { rect: Rect::new(x, y, w, h), weight: -scale };
        for (part, &(column, row)) in rects[1..].iter_mut().zip(inner) {
            let (dx, dy) = (column * w / across, row * h / down);
            let (x, y) = if tilted { (x + dx - dy, y + dx + dy) } else { (x + dx, y + dy) };
            *part = WeightedRect { rect: Rect::new(x, y, w / across, h / down), weight: weight * scale };
        }
        return Haar { rects, tilted };
    }
}

fn stages<T>(
    rng: &mut Pcg32,
    samples: &[Window],
    test: impl Fn(&mut Pcg32) -> T,
    goes_left: impl Fn(&T, &Window) -> bool,
) -> Vec<Stage<T>> {
    let (chains, most_nodes) = (*[0.0, 0.7, 1.0].choose(rng).unwrap(), *[1, 1, 2, 6].choose(rng).unwrap());
    let mut survivors: Vec<_> = samples.iter().map(|sample| (sample, 0.0)).collect();
    let count = rng.random_range(1..10);
    let stage = |index| {
        let grow = |_| {
            let size = rng.random_range(1..=most_nodes);
            tree(rng, size, &test)
        };
        let trees: Vec<_> = (0..1 + index * 7 % 11 + index).map(grow).collect();
        let chained = index > 0 && rng.random_bool(chains);
        for (sample, sum) in &mut survivors {
            let leaves = trees.iter().map(|tree| f64::from(tree.leaf(|test| goes_left(test, sample))));
            *sum = leaves.fold(if chained { *sum } else { 0.0 }, |sum, leaf| sum + leaf);
        }
        // Some stages are lax, which lets a chain's carry grow until it saturates.
        let lax = if rng.random_bool(0.2) { 40.0 } else { 0.0 };
        let threshold = survivors.choose(rng).map_or(0.0, |survivor| survivor.1 as f32) - lax;
        let stage = Stage { trees, threshold, chained };
        survivors.retain(|survivor| survivor.1 >= stage.cutoff());
        stage
    };
    (0..count).map(stage).collect()
}

fn tree<T>(rng: &mut Pcg32, size: u32, test: &impl Fn(&mut Pcg32) -> T) -> Tree<T, f32> {
    let leaf = |rng: &mut Pcg32| Child::Leaf(rng.random_range(-1.0..1.0));
    let mut nodes: Vec<Node<T, f32>> = Vec::new();
    for index in 0..size {
        let children = nodes.iter_mut().flat_map(|node| [&mut node.left, &mut node.right]);
        let chosen = rng.random_range(0..=index as usize);
        if let Some(leaf) = children.filter(|child| matches!(child, Child::Leaf(_))).nth(chosen) {
            *leaf = Child::Node(index);
        }
        nodes.push(Node { test: test(rng), left: leaf(rng), right: leaf(rng) });
    }
    Tree { nodes }
}
