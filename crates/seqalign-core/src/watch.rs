//! Parallel work whose single items are long, and can be cancelled within one.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use crate::Cancelled;

/// How often the caller's thread reports while it waits for the others.
const REPORT_INTERVAL: Duration = Duration::from_millis(50);

/// What the work on an item calls now and then, to learn whether it should go on.
pub type Watch<'a> = &'a mut dyn FnMut() -> ControlFlow<()>;

/// Works on the items in parallel, starting them in order, and can be cancelled within an item.
///
/// Only the caller's thread may report, so it takes the place of one of the pool's. It tells
/// `report` how many items are done.
pub fn map_watched<T: Sync, U: Send, E: From<Cancelled> + Send>(
    items: &[T],
    work: impl Fn(&T, Watch) -> Result<U, E> + Sync,
    mut report: impl FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Vec<U>, E> {
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let (is_cancelled, has_failed) = (AtomicBool::new(false), AtomicBool::new(false));
    let heed = || match is_cancelled.load(SeqCst) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let mut report_and_heed = || {
        heed()?;
        let answer = report(done.load(SeqCst) as u64, items.len() as u64);
        is_cancelled.store(answer.is_break(), SeqCst);
        answer
    };
    let take_items = |results: Sender<_>, watch: Watch| {
        while !has_failed.load(SeqCst) {
            let index = next.fetch_add(1, SeqCst);
            let Some(item) = items.get(index) else { break };
            let result = work(item, watch);
            has_failed.fetch_or(result.is_err(), SeqCst);
            done.fetch_add(1, SeqCst);
            results.send((index, result)).expect("the receiver outlives the work");
        }
    };

    let ((sender, receiver), mut results) = (mpsc::channel(), Vec::with_capacity(items.len()));
    rayon::in_place_scope(|scope| {
        for _ in 1..rayon::current_num_threads().min(items.len()) {
            let (sender, take_items) = (sender.clone(), &take_items);
            scope.spawn(move |_| take_items(sender, &mut { heed }));
        }
        take_items(sender, &mut report_and_heed);
        // This waits only for items under way, and not for a helper that a busy pool has yet to start.
        while results.len() < next.load(SeqCst).min(items.len()) {
            match receiver.recv_timeout(REPORT_INTERVAL) {
                Ok(result) => results.push(result),
                Err(RecvTimeoutError::Timeout) => _ = report_and_heed(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    });
    if is_cancelled.load(SeqCst) {
        return Err(Cancelled.into());
    }
    results.sort_unstable_by_key(|&(index, _)| index);
    let results = results.into_iter().map(|(_, result)| result).collect::<Result<_, E>>()?;
    report_and_heed().continue_value().ok_or(Cancelled)?;
    Ok(results)
}
