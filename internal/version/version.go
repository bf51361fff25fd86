// Package version says which evocog this is.
package version

import "runtime/debug"

// Release is the version that this source is, or leads up to.
const Release = "0.2.1"

// String returns the release and, if the build recorded it, the commit.
func String() string {
	version := Release
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Path != "evocog.example/evocog" {
		return version
	}
	for _, s := range info.Settings {
		switch {
		case s.Key == "vcs.revision":
			version += "+" + s.Value[:min(12, len(s.Value))]
		case s.Key == "vcs.modified" && s.Value == "true":
			version += ".modified"
		}
	}
	return version
}
