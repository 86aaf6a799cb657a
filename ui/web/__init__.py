"""The web app: sign-in pages, and the Streamlit pages behind them."""
