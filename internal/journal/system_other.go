//go:build !unix

package journal

import (
	"io/fs"
	"os"
)

// On Windows a file's links and access list do not show in its FileInfo. Writing into the file keeps both.

func hasOtherNames(fs.FileInfo) bool { return true }

func mayBeOverwritten(fs.FileInfo) bool { return true }

func copyOwner(*os.File, fs.FileInfo) error { return nil }

// An open file cannot be renamed there, so a journal is not locked.

func tryLock(*os.File) bool { return true }

func hold(string) (release func()) { return func() {} }
