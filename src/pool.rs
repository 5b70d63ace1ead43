//! Worker threads that belong to handles, never to the process.

use crate::{Error, ErrorKind, Result, memory};
use std::{
    cell::Cell,
    mem, process,
    sync::{
        Arc, Mutex, PoisonError, Weak,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

/// The most threads that a caller may ask for.
pub const MAX_THREADS: usize = 1024;

/// Refuses a thread count past the limit.
pub fn check_threads(threads: usize) -> Result<()> {
    if threads > MAX_THREADS {
        return Err(Error::argument(format_args!("{threads} threads is past the limit of {MAX_THREADS}")));
    }
    Ok(())
}

static POOLS: Mutex<Vec<Weak<Workers>>> = Mutex::new(Vec::new());
static JOINS: AtomicBool = AtomicBool::new(true);

/// From now on, workers end in their own time. Their code must never be unloaded.
#[cfg(windows)]
pub fn stop_joining() {
    JOINS.store(false, SeqCst);
}

thread_local! {
    static ON_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is one of the library's own.
pub fn on_worker() -> bool {
    ON_WORKER.get()
}

/// Lets tests/c/panics.c force a panic in the middle of a call.
#[cfg(test_panics)]
fn panic_on_request() {
    let thread = if on_worker() { "worker" } else { "caller" };
    assert!(std::env::var("HAARBOOST_TEST_PANIC").as_deref() != Ok(thread), "forced on a {thread}");
}

/// Waits for something that takes microseconds, unless it never happens.
fn soon<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + Duration::from_millis(250);
    loop {
        match attempt() {
            None if Instant::now() < deadline => thread::sleep(Duration::from_micros(20)),
            outcome => return outcome,
        }
    }
}

/// The calling thread and the workers that help it. The default has no workers.
#[derive(Clone, Debug, Default)]
pub struct Pool(Option<Arc<Workers>>);

impl Pool {
    /// A pool that runs on `threads` threads, the caller's included; 0 means one for each core.
    /// Handles that ask for the same number share their workers, and the last one joins them.
    pub fn shared(threads: usize) -> Result<Self> {
        check_threads(threads)?;
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let helpers = if threads == 0 { cores() } else { threads } - 1;
        if helpers == 0 {
            return Ok(Self(None));
        }
        // A forked child may inherit the lock held by a thread that it does not have.
        let Some(mut pools) = soon(|| POOLS.try_lock().ok()) else {
            return Ok(Self(Some(Workers::start(helpers)?)));
        };
        pools.retain(|pool| pool.strong_count() > 0);
        let suits = |workers: &Arc<Workers>| workers.is_ours() && workers.threads.len() == helpers;
        if let Some(workers) = pools.iter().filter_map(Weak::upgrade).find(suits) {
            return Ok(Self(Some(workers)));
        }
        let workers = Workers::start(helpers)?;
        pools.push(Arc::downgrade(&workers));
        Ok(Self(Some(workers)))
    }

    /// How many threads work at once.
    pub fn threads(&self) -> usize {
        1 + self.0.as_ref().map_or(0, |workers| workers.threads.len())
    }

    /// Whether it came through a fork, and so has lost its workers.
    pub fn is_inherited(&self) -> bool {
        self.0.as_ref().is_some_and(|workers| !workers.is_ours())
    }

    /// Calls `work` on each item, taken in order, with one of `states` that no other thread uses meanwhile.
    /// As many threads work as there are states, up to those that are idle. An error stops the rest.
    pub fn run<S: Send, T>(
        &self,
        states: &mut [S],
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut S, T) -> Result<()> + Sync,
    ) -> Result<()> {
        let (own, others) = states.split_first_mut().expect("one state for the calling thread");
        let wanted = others.len().min(items.size_hint().1.unwrap_or(usize::MAX).saturating_sub(1));
        let Some(crew) = self.0.as_ref().and_then(|workers| workers.hire(wanted)) else {
            return { items }.try_for_each(|item| work(own, item));
        };
        let queue = Mutex::new(Ok(items));
        let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || lock().as_mut().ok().and_then(Iterator::next);
        let drain = |state: &mut S| {
            #[cfg(test_panics)]
            panic_on_request();
            if let Err(error) = std::iter::from_fn(next).try_for_each(|item| work(state, item)) {
                *lock() = Err(error);
            }
        };
        let others = Mutex::new(others.iter_mut());
        let next_state = || others.lock().unwrap_or_else(PoisonError::into_inner).next();
        crew.work(&|| next_state().into_iter().for_each(drain), &mut || drain(own));
        queue.into_inner().unwrap_or_else(PoisonError::into_inner).map(drop)
    }

    /// [`Self::run`] on every thread, for work that needs no state.
    pub fn for_each<T>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<()> + Sync,
    ) -> Result<()> {
        self.run(&mut [(); MAX_THREADS], items, |(), item| work(item))
    }

    /// The results of `work` for the indices `0..count`, in order.
    pub fn map<R: Send>(&self, count: usize, work: impl Fn(usize) -> Result<R> + Sync) -> Result<Vec<R>> {
        let mut results = memory::collect((0..count).map(|_| None))?;
        self.for_each(results.iter_mut().enumerate(), |(index, result)| {
            *result = Some(work(index)?);
            Ok(())
        })?;
        memory::collect(results.into_iter().flatten())
    }
}

/// Workers that are set aside for one call, so that it never waits behind another handle's work.
struct Crew<'a> {
    pool: &'a rayon_core::ThreadPool,
    idle: &'a AtomicUsize,
    size: usize,
}

impl Crew<'_> {
    /// Runs `help` on each worker beside `own`. It is not generic, so rayon's code is compiled once.
    #[inline(never)]
    fn work(self, help: &(dyn Fn() + Sync), own: &mut dyn FnMut()) {
        self.pool.in_place_scope(|scope| {
            for _ in 0..self.size {
                scope.spawn(|_| help());
            }
            own();
        });
    }
}

impl Drop for Crew<'_> {
    fn drop(&mut self) {
        self.idle.fetch_add(self.size, SeqCst);
    }
}

/// A thread needs the dynamic loader's lock in order to start, and a plugin's constructors and destructors call
/// us with that lock held. So nothing depends on a worker until it has started.
#[derive(Debug)]
struct Workers {
    pool: Option<rayon_core::ThreadPool>,
    /// Dropping a rayon pool does not wait for its threads, and a host may unload us right after.
    threads: Vec<JoinHandle<()>>,
    /// How many of them have started and are in no crew.
    idle: Arc<AtomicUsize>,
    process: u32,
}

impl Workers {
    fn start(count: usize) -> Result<Arc<Self>> {
        let mut workers =
            Self { pool: None, threads: Vec::new(), idle: Arc::default(), process: process::id() };
        let pool = rayon_core::ThreadPoolBuilder::new()
            .num_threads(count)
            .spawn_handler(|worker| {
                workers.threads.push(thread::Builder::new().name("haarboost".into()).spawn(|| {
                    ON_WORKER.set(true);
                    worker.run();
                })?);
                Ok(())
            })
            .build()
            .map_err(|cause| {
                Error::new(ErrorKind::OutOfMemory, format_args!("cannot start a thread: {cause}"))
            })?;
        // Only a worker that has taken a job has registered all its thread-local destructors, under that lock.
        let idle = Arc::clone(&workers.idle);
        pool.spawn_broadcast(move |_| _ = idle.fetch_add(1, SeqCst));
        workers.pool = Some(pool);
        soon(|| workers.all_idle().then_some(()));
        Ok(Arc::new(workers))
    }

    fn all_idle(&self) -> bool {
        self.idle.load(SeqCst) == self.threads.len()
    }

    /// Sets aside up to `wanted` idle workers, if there are any.
    fn hire(&self, wanted: usize) -> Option<Crew<'_>> {
        // While it waited, a thread of the host's rayon pool would run the host's other jobs inside our call.
        if wanted == 0 || !self.is_ours() || rayon_core::current_thread_index().is_some() {
            return None;
        }
        let pool = self.pool.as_ref()?;
        let take = |idle: usize| (idle > 0).then(|| idle.saturating_sub(wanted));
        let idle = self.idle.fetch_update(SeqCst, SeqCst, take).ok()?;
        Some(Crew { pool, idle: &self.idle, size: idle.min(wanted) })
    }

    /// A forked child inherits the pool but not its threads.
    fn is_ours(&self) -> bool {
        self.process == process::id()
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        let started = self.all_idle();
        let (pool, threads) = (self.pool.take(), mem::take(&mut self.threads));
        if !self.is_ours() {
            return mem::forget((pool, threads));
        }
        drop(pool);
        let finished = || threads.iter().all(JoinHandle::is_finished).then_some(());
        if JOINS.load(SeqCst) && (started || soon(finished).is_some()) {
            // A worker's panic has already reached the call that caused it.
            threads.into_iter().for_each(|thread| _ = thread.join());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A pool whose workers have all started, however busy the machine is.
    fn started(threads: usize) -> Pool {
        let pool = Pool::shared(threads).unwrap();
        while !pool.0.as_ref().unwrap().all_idle() {
            thread::yield_now();
        }
        pool
    }

    #[test]
    fn results_keep_their_order_and_errors_surface() {
        for threads in [1, 2, 5] {
            let pool = Pool::shared(threads).unwrap();
            assert_eq!(pool.threads(), threads);
            assert_eq!(pool.map(100, |i| Ok(i * i)).unwrap(), (0..100).map(|i| i * i).collect::<Vec<_>>());
            let failed = pool.map(100, |i| if i == 40 { Err(Error::argument("forty")) } else { Ok(i) });
            assert_eq!(failed.unwrap_err().to_string(), "forty");
        }
    }

    #[test]
    fn a_call_does_not_wait_behind_another_handles_work() {
        let (pool, meeting) = (started(6), std::sync::Barrier::new(7));
        let hold = |_| Ok([meeting.wait(), meeting.wait()]);
        thread::scope(|scope| {
            scope.spawn(|| pool.map(6, hold).unwrap());
            meeting.wait();
            assert_eq!(pool.map(3, Ok).unwrap(), [0, 1, 2]);
            meeting.wait();
        });
        assert!(pool.0.unwrap().all_idle());
    }

    #[test]
    fn a_thread_of_the_hosts_rayon_pool_works_alone() {
        let (host, pool) = (rayon_core::ThreadPoolBuilder::new().build().unwrap(), started(9));
        assert!(host.install(|| pool.0.as_ref().unwrap().hire(1).is_none()));
        assert!(pool.0.unwrap().hire(1).is_some());
    }

    #[test]
    fn equal_thread_counts_share_their_workers() {
        let [a, b] = [7, 7].map(|threads| Pool::shared(threads).unwrap().0.unwrap());
        assert!(Arc::ptr_eq(&a, &b));
    }
}
