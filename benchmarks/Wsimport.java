import com.sun.tools.ws.wscompile.WsimportTool;
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.Locale;

/**
 * Runs wsimport once for each line of input, in one JVM, since starting it takes longer than most contracts.
 * A line holds a file for the messages and then the arguments, with tabs between them.
 */
class Wsimport {
    public static void main(String[] unused) throws IOException {
        Locale.setDefault(Locale.ROOT);
        URL.setURLStreamHandlerFactory(protocol -> protocol.matches("file|jar|jrt") ? null : new Offline());
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = input.readLine()) != null; ) {
            String[] fields = line.split("\t", 2);
            ByteArrayOutputStream messages = new ByteArrayOutputStream();
            PrintStream out = new PrintStream(messages, true, "UTF-8");
            boolean passed = false;
            try {
                passed = new WsimportTool(out).run(fields[1].split("\t"));
            } catch (Throwable crash) {
                out.println("[ERROR] " + crash);
            }
            out.println(passed ? "PASSED" : "REFUSED");
            Files.write(Paths.get(fields[0]), messages.toByteArray());
        }
    }

    static class Offline extends URLStreamHandler {
        protected URLConnection openConnection(URL url) throws IOException {
            throw new IOException("Offline: " + url);
        }

        // The usual one looks up the host's address, to compare URLs.
        protected InetAddress getHostAddress(URL url) {
            return null;
        }
    }
}
