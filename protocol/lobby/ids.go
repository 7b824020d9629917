package lobby

// ID names a kind of message.
type ID string

// The requests, with the types of their bodies and replies.
const (
	IDGuest    ID = "guest"    // Guest, Login
	IDSignUp   ID = "signup"   // Credentials, Login
	IDLogIn    ID = "login"    // Credentials, Login
	IDResume   ID = "resume"   // Resume, Login
	IDQuit     ID = "quit"     // nothing, nothing
	IDLogOut   ID = "logout"   // nothing, nothing
	IDPassword ID = "password" // Password, Token
	IDClaim    ID = "claim"    // Claim, Profile

	IDGames  ID = "games"  // nothing, Games
	IDList   ID = "list"   // nothing, Rooms
	IDCreate ID = "create" // Create, Seat
	IDJoin   ID = "join"   // Join, Seat
	IDQuick  ID = "quick"  // Quick, Seat
	IDLeave  ID = "leave"  // Leave, nothing
	IDProbe  ID = "probe"  // nothing, Probe
	IDLocate ID = "locate" // Locate, Location

	IDSay  ID = "say"  // Say, nothing
	IDMute ID = "mute" // Mute, Profile
	IDWho  ID = "who"  // Who, Players

	IDHistory     ID = "history"     // History, Matches
	IDLeaderboard ID = "leaderboard" // Ranking, Leaderboard
	IDReplays     ID = "replays"     // History, Matches
)

// The requests that only an administrator may make.
const (
	IDAnnounce ID = "announce" // Say, nothing
	IDStart    ID = "start"    // Control, nothing
	IDStop     ID = "stop"     // Control, nothing
	IDKick     ID = "kick"     // Kick, nothing
	IDBan      ID = "ban"      // Ban, Banned
	IDUnban    ID = "unban"    // Unban, nothing
	IDBans     ID = "bans"     // nothing, Bans
)

// The events, with the types of their bodies.
const (
	IDRooms     ID = "rooms"      // Rooms
	IDRoomEnded ID = "room_ended" // RoomEnded
	IDMessages  ID = "messages"   // Messages
	IDProfile   ID = "profile"    // Profile
	IDHubs      ID = "hubs"       // Hubs
	// IDBye has an Error and no body. It is the last frame on the request stream.
	IDBye ID = "bye"
	// IDReplay has a [Download] or an Error. It is the only frame on a replay stream.
	IDReplay ID = "replay"
)
