    # Only Windows sets no TERM, and its terminal has every colour.
    depth = depth_of(os.environ.get("TERM", "truecolor"), os.environ)
    if sys.platform == "win32":
        app = DotsApp(services, destination, depth)
    else:
        from dots_tui.ui.terminal import TolerantDriver

        app = DotsApp(services, destination, depth, driver_class=TolerantDriver)
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            why = f"Stopped by {number.name}. Your games are saved."
            asyncio.get_running_loop().add_signal_handler(number, app.exit, why, 128 + number)
    return await app.run_async(), app.return_code or 0
