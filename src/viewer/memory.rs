//! Finds out how much memory can still be had, and says when freed memory should go back to the system.

/// Whether the system would hand out `bytes` more. Nothing is touched, so the question costs no memory.
pub fn has_room_for(bytes: u64) -> bool {
    let mut block = Vec::<u8>::new();
    let has_room = usize::try_from(bytes).is_ok_and(|bytes| block.try_reserve_exact(bytes).is_ok());
    // The compiler would otherwise remove a block that nothing uses, and take the answer to be yes.
    std::hint::black_box(&block);
    has_room
}

/// Keeps what a frame has freed for the next one. The GNU C library would hand it back to the system, and taking it
/// again costs a software adapter a tenth of each frame.
pub fn keep_between_frames() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "the standard library has no settings for the system's allocator")]
    // SAFETY: these calls take no pointer, and are made before any other thread exists.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 24 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 48 << 20);
    }
}

/// Hands all freed memory back to the system, after work whose scratch space no frame will need.
pub fn release_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "the standard library has no settings for the system's allocator")]
    // SAFETY: the call takes no pointer, and holds the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}
