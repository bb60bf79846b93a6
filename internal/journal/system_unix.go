//go:build unix

package journal

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

func status(info fs.FileInfo) *syscall.Stat_t {
	return info.Sys().(*syscall.Stat_t)
}

func hasOtherNames(info fs.FileInfo) bool {
	return status(info).Nlink > 1
}

// mayBeOverwritten reports whether replace might write into the file, and not rename over it.
func mayBeOverwritten(info fs.FileInfo) bool {
	return hasOtherNames(info) || int(status(info).Uid) != os.Geteuid() || int(status(info).Gid) != os.Getegid()
}

func copyOwner(file *os.File, from fs.FileInfo) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	has, want := status(info), status(from)
	if has.Uid == want.Uid && has.Gid == want.Gid {
		return nil
	}
	return file.Chown(int(want.Uid), int(want.Gid))
}

// tryLock fails only if another run holds the lock. A file system without locks is no reason to stop.
func tryLock(file *os.File) bool {
	return !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// hold locks a journal until it is released or the process dies, so that no other run takes it for a stopped run's.
func hold(path string) (release func()) {
	file, err := os.Open(path)
	if err != nil {
		return func() {}
	}
	tryLock(file)
	return func() { _ = file.Close() }
}
