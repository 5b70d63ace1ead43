//! From a folder or a list to the picture files that it stands for.

use super::{
    has_extension,
    lists::{self, Boxes, Entry},
    picture,
};
use crate::console::{Skipped, counted, note};
use anyhow::{Context, Result, ensure};
use haarboost::{Rect, Size};
use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fmt, fs,
    path::{Path, PathBuf},
    sync::Arc,
};
use walkdir::{DirEntry, WalkDir};

const LIST_LIMIT_MB: u64 = 256;
/// A box with less of its area inside the picture is taken for a mistake, not for an object at the edge.
const MIN_INSIDE: f64 = 2.0 / 3.0;

/// A picture file, with what its list says about it.
#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    /// The list and the first line that named it.
    origin: Option<Line>,
    boxes: Option<Vec<(Line, [f64; 4])>>,
    /// A line about it was refused, so it may hold objects that are not marked.
    pub is_doubtful: bool,
}

/// A list, and a line of it.
type Line = (Arc<Path>, usize);

impl Source {
    fn file(path: PathBuf) -> Self {
        Self { path, origin: None, boxes: None, is_doubtful: false }
    }

    /// Whether its objects were counted, even if there are none.
    pub fn is_annotated(&self) -> bool {
        self.boxes.is_some()
    }

    /// How many objects were marked in it.
    pub fn object_count(&self) -> usize {
        self.boxes.as_ref().map_or(0, Vec::len)
    }

    /// Its boxes, clipped to a picture of `size`. Those that cannot be used are reported.
    pub fn boxes(&self, size: Size, skipped: &Skipped) -> Vec<Rect> {
        let usable = |(line, written @ [x, y, width, height]): &(Line, [f64; 4])| {
            let report = |why| {
                skipped.report(format_args!(
                    "{}: the box {x} {y} {width} {height} {why}",
                    self.place(Some(line))
                ));
            };
            clip(written, size).map_err(report).ok()
        };
        self.boxes.iter().flatten().filter_map(usable).collect()
    }

    /// The same for every way to spell its path.
    fn identity(&self) -> PathBuf {
        fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone())
    }

    fn place(&self, line: Option<&Line>) -> String {
        let list = line.map(|(list, line)| format!("{}:{line}: ", list.display()));
        format!("{}{}", list.unwrap_or_default(), self.path.display())
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.place(self.origin.as_ref()))
    }
}

fn clip(&[x, y, width, height]: &[f64; 4], size: Size) -> Result<Rect, String> {
    if width <= 1.0 || height <= 1.0 {
        return Err("is empty, or is not given in pixels".into());
    }
    let span = |start: f64, length: f64, limit: u32| {
        let [start, end] = [start, start + length].map(|edge| (edge.round() as u32).min(limit));
        (start, end - start)
    };
    let ((left, columns), (top, rows)) = (span(x, width, size.width), span(y, height, size.height));
    let rect = Rect::new(left, top, columns, rows);
    if (rect.size().area() as f64) < MIN_INSIDE * width.floor() * height.floor() {
        return Err(format!("lies too far outside the {size} picture"));
    }
    Ok(rect)
}

/// Where a list's relative paths are looked for first. The other place comes second.
#[derive(Clone, Copy)]
pub enum Base {
    List,
    WorkingFolder,
}

/// The pictures that a folder, a list or a single picture file stands for.
pub fn find_sources(path: &Path, base: Base, skipped: &Skipped) -> Result<Vec<Source>> {
    let metadata = fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
    if metadata.is_dir() || has_extension(path, picture::EXTENSIONS) {
        find_pictures(path, skipped)
    } else {
        read_list(path, base, skipped)
    }
}

/// The pictures in a folder and below it, in the order of their names; or the file itself.
pub fn find_pictures(path: &Path, skipped: &Skipped) -> Result<Vec<Source>> {
    if !path.is_dir() {
        return Ok(vec![Source::file(path.into())]);
    }
    let (mut found, mut others) = (Vec::new(), BTreeMap::new());
    let walk = WalkDir::new(path).min_depth(1).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| !is_clutter(entry)) {
        match entry {
            Err(cause) => skipped.report(cause),
            Ok(entry) if !entry.file_type().is_file() => {}
            Ok(entry) if has_extension(entry.path(), picture::EXTENSIONS) => {
                found.push(Source::file(entry.into_path()));
            }
            Ok(entry) => {
                let kind = entry.path().extension().map(|extension| extension.to_ascii_lowercase());
                others.entry(kind).or_insert((entry.into_path(), 0)).1 += 1;
            }
        }
    }
    for (first, count) in others.into_values() {
        let more = if count > 1 { format!(" and {} more like it", count - 1) } else { String::new() };
        note(format_args!("Ignoring {}{more}: not named as {}", first.display(), picture::FORMATS));
    }
    ensure!(!found.is_empty(), "the folder {} holds no pictures", path.display());
    Ok(found)
}

/// What file managers and archivers leave in folders.
fn is_clutter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    name.starts_with('.') || ["thumbs.db", "desktop.ini", "__macosx", "@eadir"].contains(&name.as_str())
}

/// The pictures of an info.dat or bg.txt list. Lines that cannot be used are reported.
pub fn read_list(list: &Path, base: Base, skipped: &Skipped) -> Result<Vec<Source>> {
    let entries = lists::parse(&super::read(list, LIST_LIMIT_MB)?);
    let is_text = entries.iter().all(|entry| !entry.path.contains('\0'));
    ensure!(is_text, "{} is not a list of pictures: it is not text", list.display());
    let is_annotated = entries.iter().any(|entry| matches!(entry.boxes, Boxes::Stated(_)));
    let folder = list.parent().unwrap_or(Path::new(""));
    let (mut sources, name) = (Vec::new(), Arc::<Path>::from(list));
    for Entry { line, path: written, boxes } in entries {
        let (path, origin) = (locate(&written, folder, base), (name.clone(), line));
        let (fault, boxes) = match (boxes, &path) {
            (Boxes::Faulty(why), _) => (Some(why), None),
            (_, None) if written.contains(char::REPLACEMENT_CHARACTER) => {
                (Some("the name is in another encoding: save the list as UTF-8".into()), None)
            }
            (_, None) => (Some("no such file, from the list's folder or the working folder".into()), None),
            (Boxes::Unstated, _) => {
                (is_annotated.then(|| "no count follows: write 0 if it has no object".into()), None)
            }
            (Boxes::Stated(boxes), _) => {
                (None, Some(boxes.into_iter().map(|written| (origin.clone(), written)).collect()))
            }
        };
        if let Some(why) = &fault {
            skipped.report(format_args!("{}:{line}: {written}: {why}", list.display()));
        }
        sources.extend(path.map(|path| Source {
            path,
            origin: Some(origin),
            boxes,
            is_doubtful: fault.is_some(),
        }));
    }
    let mut sources = join_scenes(sources);
    sources.retain(|source| source.is_annotated() || !source.is_doubtful);
    ensure!(!sources.is_empty(), "the list {} names no picture that can be used", list.display());
    Ok(sources)
}

/// Makes one source of all that is said about a scene. Converters write a line for each box, and people a list
/// for each batch. Apart, each would have the other objects as background.
pub fn join_scenes(sources: impl IntoIterator<Item = Source>) -> Vec<Source> {
    let (mut joined, mut places) = (Vec::<Source>::new(), HashMap::new());
    for source in sources {
        let is_scene = source.is_annotated() || source.is_doubtful;
        let place =
            if is_scene { *places.entry(source.identity()).or_insert(joined.len()) } else { joined.len() };
        let Some(first) = joined.get_mut(place) else {
            joined.push(source);
            continue;
        };
        first.is_doubtful |= source.is_doubtful;
        if let Some(boxes) = source.boxes {
            first.boxes.get_or_insert_default().extend(boxes);
        }
    }
    joined
}

/// The pictures without the object that `path` stands for. It leaves out the `positives`, as when one folder
/// lies inside the other.
pub fn find_negatives<'a>(
    path: &Path,
    base: Base,
    positives: impl Iterator<Item = &'a Source>,
    skipped: &Skipped,
) -> Result<Vec<Source>> {
    let mut found = find_sources(path, base, skipped)?;
    ensure!(
        found.iter().all(|source| source.object_count() == 0),
        "{} marks objects, so it is no list of negatives",
        path.display()
    );
    let (positives, count) = (HashSet::<_>::from_iter(positives.map(Source::identity)), found.len());
    found.retain(|source| positives.is_empty() || !positives.contains(&source.identity()));
    if found.len() < count {
        let both = counted(count - found.len(), "picture");
        note(format_args!("Ignoring {both} of {} that the positives hold too", path.display()));
    }
    Ok(found)
}

fn locate(written: &str, folder: &Path, base: Base) -> Option<PathBuf> {
    let mut usual = [folder.join(written), written.into()];
    if let Base::WorkingFolder = base {
        usual.reverse();
    }
    // An absolute path may come from the machine where the list was made. Its end then leads from the list
    // to the picture, provided that the picture's folder has kept its name.
    let is_absolute = written.starts_with('/') || written.get(1..3) == Some(":/");
    let ends = written.match_indices('/').filter(|_| is_absolute).map(|(at, _)| &written[at + 1..]);
    let moved = ends
        .take(64)
        .filter(|end| end.contains('/') && !end.starts_with('/'))
        .flat_map(|end| [folder.join(end), folder.join("..").join(end)]);
    usual.into_iter().chain(moved).find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_a_little_outside_are_clipped_and_others_refused() {
        let size = Size::new(100, 50);
        assert_eq!(clip(&[-2.0, 30.4, 22.0, 22.0], size), Ok(Rect::new(0, 30, 20, 20)));
        assert!(clip(&[90.0, 0.0, 20.0, 20.0], size).unwrap_err().contains("outside the 100x50"));
        assert!(clip(&[1e300, -1e300, 1e300, 1e300], size).unwrap_err().contains("outside"));
        assert!(clip(&[0.5, 0.5, 0.2, 0.3], size).unwrap_err().contains("pixels"));
        assert!(clip(&[9.0, 9.0, -5.0, 8.0], size).unwrap_err().contains("empty"));
    }
}
