//! Working on many files at once, with the results in the order of the files.

use anyhow::{Context, Result};
use std::{sync::mpsc, thread};

/// The number of threads that a thread option stands for: 0 means one for each core.
pub fn thread_count(option: usize) -> usize {
    if option == 0 { thread::available_parallelism().map_or(1, usize::from) } else { option }
}

/// Calls `consume` on this thread with each item and its result, in order, until it fails.
///
/// Each of `threads` threads gets its own function from `worker`, and runs at most `ahead` results ahead,
/// which bounds the memory that waits.
pub fn in_order<'a, T: Sync, R: Send, W: FnMut(&'a T) -> R>(
    items: &'a [T],
    (threads, ahead): (usize, usize),
    worker: impl Fn() -> W + Sync,
    mut consume: impl FnMut(&'a T, R) -> Result<()>,
) -> Result<()> {
    let threads = thread_count(threads).min(items.len());
    if threads <= 1 {
        let mut work = worker();
        return items.iter().try_for_each(|item| consume(item, work(item)));
    }
    thread::scope(|scope| {
        let start = |first| {
            let (sender, receiver) = mpsc::sync_channel(ahead);
            let (share, worker) = (items[first..].iter().step_by(threads), &worker);
            let run = move || share.map(worker()).all(|result| sender.send(result).is_ok());
            thread::Builder::new().spawn_scoped(scope, run).context("cannot start a thread")?;
            Ok(receiver)
        };
        let receivers = (0..threads).map(start).collect::<Result<Vec<_>>>()?;
        let mut turns = items.iter().zip(receivers.iter().cycle());
        turns.try_for_each(|(item, receiver)| consume(item, receiver.recv()?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_until_the_consumer_fails() {
        let items: Vec<u32> = (0..100).collect();
        for threads in [1, 3] {
            let mut seen = Vec::new();
            let consume = |&item: &u32, square| {
                anyhow::ensure!(item < 50, "enough");
                seen.push(square);
                Ok(())
            };
            let result = in_order(&items, (threads, 1), || |item| item * item, consume);
            assert_eq!(result.unwrap_err().to_string(), "enough");
            assert_eq!(seen, (0..50).map(|item| item * item).collect::<Vec<_>>());
        }
    }
}
