// Package overlay migrates the files of kustomizations so that their builds keep their meaning.
//
// Load reads the Graph: which layers include which, and which files are patches. Translate then
// follows each build in the old API, and runs the engine on the objects before and after every
// patch. The difference is the new patch, so the rules exist only in the engine, and a patch gains
// a default only where it displaces one.
//
// Following a build keeps comments and lines, which kustomize drops, but it is only an
// approximation. Translation.Prove verifies the result: it has kustomize build every layer before and
// after, adds what a layer needs beyond its own patches, and refuses any difference that is left.
package overlay
