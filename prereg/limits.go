package prereg

// Bounds on what is read, far above any real season. docs/limits.md lists them.
const (
	maxManifestBytes   = 1 << 20
	maxManifestValues  = 100_000 // with aliases expanded
	maxManifestText    = 4 << 20 // likewise
	maxManifestDepth   = 32
	maxAttachments     = 100
	maxAttachmentBytes = 16 << 20
	maxRecordBytes     = 256 << 20
	maxEntries         = 10_000
	maxEntryBytes      = 1 << 20 // also a signature or an anchor.json
	maxLeavesBytes     = 64 << 20
	maxRecordLeaves    = 1_000_000
	maxAmendments      = 100
	maxPatterns        = 100
	maxPatternBytes    = 256
	maxPatternCommas   = 12 // alternatives multiply the cost of a match
	maxListedNames     = 2_000_000
	maxFolderDepth     = 32
	maxDays            = 400
	maxModels          = 1000
	maxRunsOfModel     = 10_000
	maxRules           = 500 // hypotheses and readings together
	maxClasses         = 100
	maxRegexpBytes     = 4096
)
