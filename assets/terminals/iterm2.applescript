-- Arguments: ITERM_SESSION_ID, then "type" and a text, "submit" or "read".
on run arguments
	set wanted to item 1 of arguments
	set verb to item 2 of arguments
	tell application "iTerm2"
		repeat with eachWindow in windows
			repeat with eachTab in tabs of eachWindow
				repeat with eachSession in sessions of eachTab
					-- The variable is the session's place, a colon, and its unique id.
					if wanted ends with (":" & (unique id of eachSession)) then
						if verb is "read" then return text of eachSession
						if verb is "type" then tell eachSession to write text (item 3 of arguments) newline no
						if verb is "submit" then tell eachSession to write text (character id 13) newline no
						return ""
					end if
				end repeat
			end repeat
		end repeat
	end tell
	error "iTerm2 has no such session"
end run
