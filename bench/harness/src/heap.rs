//! glibc's allocator.

/// Otherwise glibc hands large blocks back to the kernel, and a build times page faults.
pub fn keep_freed_memory() {
    // SAFETY: these only set two of the allocator's thresholds.
    unsafe {
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, libc::c_int::MAX);
    }
}

/// The bytes that are allocated and not yet freed, spare capacity included.
pub fn bytes_in_use() -> usize {
    // SAFETY: it takes nothing and returns plain numbers.
    let heap = unsafe { libc::mallinfo2() };
    heap.uordblks + heap.hblkhd
}
