"""What Help and text mode say of privacy. docs/privacy.md has the same words, and a test keeps them so."""

PRIVACY = {
    "What a server stores": "Your names, seats' names, settings, games, news, scores, rating, talk, reviews, "
    "studies, progress and blocks. Reports by or about you, and any ban. When you first and last came, and your last "
    "five network addresses. Your feed's address, your SSH keys' fingerprints, and hashes of your codes and cookies. "
    "Cookies only sign you in and out: there are no trackers.\n\n"
    "Export my data, in Profile, gives you all but secrets and other people's reports.",
    "What others see": "Your name, rating and results against people, and whether you are connected. A former name "
    "still finds you. Your games with people, their talk, and your tournaments. Each Streak run that you save, with "
    "all its matches. While you are connected, a run that you have not lost can be watched.\n\n"
    "On a members-only server, only members see any of this. Search engines are asked to list no page with a name, "
    "the Hall of Fame aside.",
    "What others do not see": "Your progress, studies, Classic games, and the matches of a run that you never saved. "
    "Share opens one game or study to everyone, and Unshare closes it.",
    "What the host sees": "All that is stored. The log has addresses, key fingerprints, player numbers and times, "
    "but nothing that you type. The host decides how long logs and backups are kept.",
    "For how long": "Talk and addresses are deleted after 30 days. A tournament keeps a short checksum of each "
    "player's address until it is over and 14 days old. A banned address stays until the ban ends. "
    "A report keeps its game's talk until the host closes it, or either profile is deleted.\n\n"
    "A browser stays signed in for 400 days from your last visit. A code signs it in only until it closes, unless "
    "you choose to stay signed in.\n\n"
    "A guest is deleted after 30 days away, or after a year with a name or any progress. The host can change the 30. "
    "A guest with a saved score or a streak under way is kept, and so is a pupil.\n\n"
    "Everything else stays until you delete your profile, in Profile. A pupil asks the host. Your games with people "
    "then stay, without your name or talk.",
    "On your own machine": "Your profiles stay in one folder, and nothing is sent anywhere. Whoever can open that "
    "folder can open them all.",
}
