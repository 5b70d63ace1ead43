//! Scanning and grouping, written the obvious way.

use crate::{
    GrayImage, Model, Rect,
    detect::{Hit, exact, pyramid::Level},
    image::Integral,
};

pub fn scan(model: &Model, image: &GrayImage, levels: &[Level]) -> Vec<Hit> {
    let (cascade, mut integral, mut hits) = (model.cascade(), Integral::default(), Vec::new());
    for level in levels {
        integral.compute(image.resized(level.size).unwrap().view(), exact::planes(cascade)).unwrap();
        for y in (0..level.grid.height).map(|row| row * level.step) {
            let mut x = 0;
            while x < level.grid.width * level.step {
                match exact::evaluate(cascade, &integral.window(x, y), exact::ALL_STAGES) {
                    Some(verdict) if verdict.passed => {
                        hits.push(Hit { level: level.index, x, y, sum: verdict.sum })
                    }
                    Some(verdict) if verdict.stage == 0 => x += level.step,
                    _ => {}
                }
                x += level.step;
            }
        }
    }
    hits
}

/// Each detection's box, neighbours and level weight.
pub fn group(hits: &[Hit], levels: &[Level], min_neighbors: u32) -> Vec<(Rect, u32, f64)> {
    let rects: Vec<Rect> = hits.iter().map(|hit| levels[hit.level as usize].rect(hit.x, hit.y)).collect();
    let edges = |rect: Rect| [rect.x, rect.y, rect.right(), rect.bottom()];
    let similar = |a: Rect, b: Rect| {
        let limit = a.width.min(b.width) + a.height.min(b.height);
        edges(a).into_iter().zip(edges(b)).all(|(a, b)| 10 * a.abs_diff(b) <= limit)
    };
    let (mut clusters, mut left): (Vec<_>, Vec<_>) = (Vec::new(), (0..hits.len()).collect());
    while !left.is_empty() {
        let (mut members, mut next) = (vec![left.remove(0)], 0);
        while let Some(&member) = members.get(next) {
            members.extend(left.extract_if(.., |other| similar(rects[member], rects[*other])));
            next += 1;
        }
        let mean = |part: fn(&Rect) -> u32| {
            let total: u32 = members.iter().map(|&member| part(&rects[member])).sum();
            (total as f32 * (1.0 / members.len() as f32)).round_ties_even() as u32
        };
        let rect = Rect::new(mean(|r| r.x), mean(|r| r.y), mean(|r| r.width), mean(|r| r.height));
        clusters.push((
            rect,
            members.len() as u32,
            members.iter().map(|&m| hits[m].sum).fold(f64::MIN, f64::max),
        ));
    }
    clusters.retain(|cluster| cluster.1 > min_neighbors);
    let drops = |&(outer, support, _): &(Rect, u32, f64), &(inner, count, _): &(Rect, u32, f64)| {
        let [dx, dy] =
            [outer.width, outer.height].map(|side| (0.2 * f64::from(side)).round_ties_even() as u32);
        let within = inner.x + dx >= outer.x && inner.right() <= outer.right() + dx;
        within
            && inner.y + dy >= outer.y
            && inner.bottom() <= outer.bottom() + dy
            && (count < 3 || support > count.max(3))
    };
    let kept = |&(i, inner): &(usize, _)| {
        !clusters.iter().enumerate().any(|(j, outer)| i != j && drops(outer, inner))
    };
    clusters.iter().enumerate().filter(kept).map(|(_, cluster)| *cluster).collect()
}
