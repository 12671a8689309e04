//! Keeps the library in memory once it has threads that wait for a server.
//!
//! Neither a name lookup nor a connection attempt can be interrupted, so joining those threads could hold up quitting
//! for a whole time-out. They touch nothing of the engine, so they only need their own code to stay.

use std::ffi::c_void;
use std::sync::Once;

static PINNED: Once = Once::new();

pub fn stay_loaded() {
    PINNED.call_once(|| pin_library_at((&raw const PINNED).cast()));
}

#[cfg(unix)]
fn pin_library_at(address: *const c_void) {
    // SAFETY: `Dl_info` is plain pointers, and on success its name is that of a library that is loaded already.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(address, &mut info) != 0 {
            libc::dlopen(info.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE);
        }
    }
}

#[cfg(windows)]
fn pin_library_at(address: *const c_void) {
    use windows_sys::Win32::System::LibraryLoader::{
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW,
    };
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    // SAFETY: with these flags the name is any address within the module, and is not read.
    unsafe { GetModuleHandleExW(flags, address.cast(), &mut std::ptr::null_mut()) };
}
