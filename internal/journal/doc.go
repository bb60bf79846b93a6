// Package journal changes several files as one, so that a run can be stopped at any moment.
//
// Each folder with a change gets a journal, which holds the old and new bytes of that folder's
// files and names the next such folder, in a ring. So a run on any of the folders finds the whole,
// and a journal from a stranger can only touch the folder in which it lies.
//
// A write has five steps, and each is finished in every folder before the next begins:
//
//  1. the journal is written under its idle name;
//  2. it is renamed to Name;
//  3. the files are changed;
//  4. the journal is renamed back;
//  5. it is removed.
//
// The files can therefore be half-written only while every journal of the ring has Name. Recover
// then puts the old bytes back, and takes steps 4 and 5.
package journal
